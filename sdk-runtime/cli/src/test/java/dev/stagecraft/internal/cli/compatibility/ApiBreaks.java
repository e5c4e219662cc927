package dev.stagecraft.internal.cli.compatibility;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.filter.JavadocLikePackageFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiHasAccessModifier;
import japicmp.model.JApiMethod;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Lists the changes between two jars that would stop a user's program from linking or compiling. */
final class ApiBreaks {
    private static final Set<JApiCompatibilityChangeType> GROWTH = Set.of(
            JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
            JApiCompatibilityChangeType.METHOD_ABSTRACT_NOW_DEFAULT,
            JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

    private final Set<String> implementedByUsers;
    private final List<String> breaks = new ArrayList<>();

    private ApiBreaks(Set<String> implementedByUsers) {
        this.implementedByUsers = implementedByUsers;
    }

    /**
     * @param api the one package to compare
     * @param implementedByUsers the interfaces that may gain default methods only
     */
    static List<String> between(Path older, Path newer, String api, Set<String> implementedByUsers) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.getFilters().getIncludes().add(new JavadocLikePackageFilter(api, true));
        // The hosts' own types, from which some classes inherit.
        options.getIgnoreMissingClasses()
                .setIgnoreMissingClassRegularExpression(List.of(Pattern.compile("org\\.apache\\..*")));
        ApiBreaks found = new ApiBreaks(implementedByUsers);
        List<JApiClass> types = new JarArchiveComparator(options)
                .compare(new JApiCmpArchive(older.toFile(), "older"), new JApiCmpArchive(newer.toFile(), "newer"));
        if (types.isEmpty()) {
            throw new IllegalArgumentException(older + " has no public type in " + api);
        }
        types.stream()
                .filter(type -> type.getChangeStatus() != JApiChangeStatus.NEW)
                .forEach(found::check);
        return found.breaks;
    }

    private void check(JApiClass type) {
        check(type, "", type);
        check(type, "", type.getSuperclass());
        type.getInterfaces().forEach(inherited -> check(type, "", inherited));
        type.getFields().forEach(field -> check(type, "." + field.getName(), field));
        type.getConstructors().forEach(constructor -> check(type, ".new", constructor));
        for (JApiMethod method : type.getMethods()) {
            check(type, "." + method.getName(), method);
            check(type, "." + method.getName(), method.getReturnType());
            method.getParameters().forEach(parameter -> check(type, "." + method.getName(), parameter));
            if (isNewRequiredElement(type, method)) {
                breaks.add(type.getFullyQualifiedName() + "." + method.getName() + ": an element without a default");
            }
        }
    }

    /** No user's program can name it. */
    private static boolean wasHidden(JApiHasAccessModifier member) {
        return member.getAccessModifier()
                .getOldModifier()
                .filter(access -> access == AccessModifier.PRIVATE || access == AccessModifier.PACKAGE_PROTECTED)
                .isPresent();
    }

    private void check(JApiClass type, String member, JApiCompatibility part) {
        if (part instanceof JApiHasAccessModifier declared && wasHidden(declared)) {
            return;
        }
        boolean mayGrow = !implementedByUsers.contains(type.getFullyQualifiedName());
        for (JApiCompatibilityChange change : part.getCompatibilityChanges()) {
            if (!(change.isBinaryCompatible() && change.isSourceCompatible())
                    && !(mayGrow && GROWTH.contains(change.getType()))
                    && !isNewElement(type, change)) {
                breaks.add(type.getFullyQualifiedName() + member + ": " + change.getType());
            }
        }
    }

    /** To japicmp an element of an annotation is an abstract method, whether or not it has a default. */
    private static boolean isNewElement(JApiClass type, JApiCompatibilityChange change) {
        return change.getType() == JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_TO_CLASS
                && type.getNewClass().orElseThrow().isAnnotation();
    }

    private static boolean isNewRequiredElement(JApiClass type, JApiMethod method) {
        return method.getChangeStatus() == JApiChangeStatus.NEW
                && type.getNewClass().orElseThrow().isAnnotation()
                && method.getNewMethod().orElseThrow().getMethodInfo().getAttribute("AnnotationDefault") == null;
    }
}
