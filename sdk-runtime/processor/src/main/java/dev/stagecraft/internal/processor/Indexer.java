package dev.stagecraft.internal.processor;

import dev.stagecraft.api.Aggregator;
import dev.stagecraft.api.FormatPlugin;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageFunction;
import dev.stagecraft.api.internal.index.Source;
import java.lang.annotation.Annotation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.StandardLocation;

/** Gathers the entries of the index: those of the types being compiled, and those that earlier builds left. */
final class Indexer {
    private final Compilation compilation;
    private final List<IndexEntry> earlier;
    private final StageReader stages;
    private final FunctionReader functions;
    private final Map<String, IndexEntry> entries = new LinkedHashMap<>();

    Indexer(Compilation compilation, List<IndexEntry> earlier) {
        this.compilation = compilation;
        this.earlier = earlier;
        Documentation documentation = new Documentation(compilation, earlier);
        this.stages = new StageReader(compilation, documentation);
        this.functions = new FunctionReader(compilation, documentation);
    }

    List<IndexEntry> entries() {
        // These come first, so that a clash is reported at the declaration that has a source line.
        earlier.stream()
                .map(IndexEntry::className)
                .distinct()
                .filter(name -> !compilation.replaces(name))
                .filter(name -> compilation
                        .classFile(StandardLocation.CLASS_OUTPUT, name)
                        .isPresent())
                .forEach(this::keep);
        compilation.givenTypes().forEach(this::read);
        return List.copyOf(entries.values());
    }

    /** A class that was not compiled again is still read again where it can be: its options record may have changed. */
    private void keep(String className) {
        compilation
                .findType(className)
                .ifPresentOrElse(
                        this::read,
                        () -> earlier.stream()
                                .filter(entry -> entry.className().equals(className))
                                .forEach(entry -> entries.put(key(entry), entry)));
    }

    private void read(TypeElement type) {
        find(type, Stage.class).ifPresent(stage -> add(stage, stages.readStage(type, stage)));
        find(type, Source.class).ifPresent(source -> add(source, stages.readSource(type, source)));
        find(type, FormatPlugin.class).ifPresent(format -> add(format, stages.readFormat(type, format)));
        find(type, Aggregator.class).ifPresent(aggregate -> add(aggregate, stages.readAggregate(type, aggregate)));
        for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
            find(method, StageFunction.class)
                    .ifPresent(function ->
                            functions.read(type, method, function).ifPresent(entry -> add(function, entry)));
        }
    }

    private Optional<AnnotationUse> find(Element element, Class<? extends Annotation> annotation) {
        Optional<AnnotationUse> use = AnnotationUse.on(element, annotation);
        if (use.isPresent() && !use.get().isResolved()) {
            compilation.unresolved();
            return Optional.empty();
        }
        return use;
    }

    private void add(AnnotationUse declaration, IndexEntry entry) {
        IndexEntry first = entries.putIfAbsent(key(entry), entry);
        if (first == null) {
            return;
        }
        String owner = first.className() + (first.kind() == IndexEntry.Kind.FUNCTION ? "." + first.get("method") : "");
        String advice = compilation.replaces(first.className())
                ? "rename one of them"
                : "rename one of them, or clean the build if that class is left over from an earlier one";
        compilation.error(
                declaration,
                "name",
                "the %s \"%s\" is already declared by %s; %s"
                        .formatted(entry.kind().word(), entry.identity(), owner, advice));
    }

    private static String key(IndexEntry entry) {
        return entry.kind().word() + " " + entry.identity();
    }
}
