package dev.stagecraft.internal.processor;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.stagecraft.api.internal.index.PluginIndexFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/**
 * Checks stages and functions, and writes the plugin's index.
 *
 * <p>It asks for every annotation, because it must also run when the last {@code @Stage} has just been removed.
 */
@SupportedAnnotationTypes("*")
public final class StageProcessor extends AbstractProcessor {
    private final Set<String> topLevelTypes = new TreeSet<>();

    /** Called by the compiler. */
    public StageProcessor() {}

    @Override
    public synchronized void init(ProcessingEnvironment environment) {
        super.init(environment);
        Javac.behind(environment)
                .ifPresent(javac ->
                        JavacTask.instance(javac).addTaskListener(new MethodBodyListener(Trees.instance(javac))));
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (TypeElement type : ElementFilter.typesIn(round.getRootElements())) {
            if (type.getNestingKind() == NestingKind.TOP_LEVEL) {
                topLevelTypes.add(type.getQualifiedName().toString());
            }
        }
        // Only in the last round do the types that other processors generate exist.
        if (round.processingOver() && !round.errorRaised()) {
            updateIndex(new Compilation(processingEnv, topLevelTypes));
        }
        return false;
    }

    private void updateIndex(Compilation compilation) {
        IndexFile file = new IndexFile(processingEnv.getFiler());
        try {
            Optional<List<IndexEntry>> earlier = file.read();
            List<IndexEntry> entries = new Indexer(compilation, earlier.orElse(List.of())).entries();
            if (!compilation.hasFailed() && (earlier.isPresent() || !entries.isEmpty())) {
                file.write(entries);
            }
        } catch (IOException | UncheckedIOException e) {
            compilation.error("cannot update " + PluginIndexFormat.PATH + ": " + e);
        }
    }
}
