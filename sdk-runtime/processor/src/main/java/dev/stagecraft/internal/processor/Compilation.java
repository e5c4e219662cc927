package dev.stagecraft.internal.processor;

import com.sun.source.util.Trees;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.Diagnostic;
import javax.tools.StandardLocation;

/** One run of the compiler: the types that it was given, the class files around it, and its errors. */
final class Compilation {
    private final ProcessingEnvironment environment;
    private final Set<String> topLevelTypes;
    private final Optional<Trees> trees;
    private boolean failed;

    Compilation(ProcessingEnvironment environment, Set<String> topLevelTypes) {
        this.environment = environment;
        this.topLevelTypes = topLevelTypes;
        this.trees = Javac.behind(environment).map(Trees::instance);
    }

    Elements elements() {
        return environment.getElementUtils();
    }

    Types types() {
        return environment.getTypeUtils();
    }

    /** Empty unless the compiler is javac. */
    Optional<Trees> trees() {
        return trees;
    }

    /** The types that the compiler was given, nested ones included. */
    List<TypeElement> givenTypes() {
        return topLevelTypes.stream()
                .flatMap(name -> Stream.ofNullable(elements().getTypeElement(name)))
                .flatMap(Compilation::withNestedTypes)
                .toList();
    }

    /** Whether the compiler was given the top-level type of this class, which may no longer declare it. */
    boolean replaces(String binaryName) {
        int nested = binaryName.indexOf('$');
        return topLevelTypes.contains(binaryName)
                || (nested > 0 && topLevelTypes.contains(binaryName.substring(0, nested)));
    }

    /** False for a type that was read from its class file, which has no comments and no lines. */
    boolean hasSource(TypeElement type) {
        return trees.map(javac -> javac.getTree(type) != null).orElseGet(() -> replaces(binaryName(type)));
    }

    String binaryName(TypeElement type) {
        return elements().getBinaryName(type).toString();
    }

    Optional<TypeElement> findType(String binaryName) {
        return Optional.ofNullable(elements().getTypeElement(binaryName.replace('$', '.')));
    }

    Optional<byte[]> classFile(StandardLocation location, String binaryName) {
        return CompilerFiles.read(environment.getFiler(), location, binaryName.replace('.', '/') + ".class");
    }

    void error(String message) {
        failed = true;
        environment.getMessager().printMessage(Diagnostic.Kind.ERROR, message);
    }

    void error(Element element, String message) {
        failed = true;
        environment.getMessager().printMessage(Diagnostic.Kind.ERROR, message, element);
    }

    /** Points at one value of an annotation. */
    void error(AnnotationUse annotation, String member, String message) {
        failed = true;
        environment
                .getMessager()
                .printMessage(
                        Diagnostic.Kind.ERROR,
                        message,
                        annotation.element(),
                        annotation.mirror(),
                        annotation.value(member));
    }

    /** Says something that stops no build, not even one in which warnings are errors. */
    void note(AnnotationUse annotation, String message) {
        environment
                .getMessager()
                .printMessage(Diagnostic.Kind.NOTE, message, annotation.element(), annotation.mirror());
    }

    /** Notes a name that the compiler could not resolve, and will report itself. */
    void unresolved() {
        failed = true;
    }

    boolean hasFailed() {
        return failed;
    }

    static Stream<TypeElement> withNestedTypes(TypeElement type) {
        return Stream.concat(
                Stream.of(type),
                ElementFilter.typesIn(type.getEnclosedElements()).stream().flatMap(Compilation::withNestedTypes));
    }
}
