package dev.stagecraft.internal.core.plugins;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Stage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** A stage's loaded class. */
public record StageClass(Class<? extends EventProcessor> type, Stage declaration) {
    public static StageClass of(Class<?> type) {
        Stage declaration = type.getAnnotation(Stage.class);
        if (declaration == null || !EventProcessor.class.isAssignableFrom(type)) {
            throw new ConfigurationException(type.getName() + " is not a stage: it needs @Stage and EventProcessor");
        }
        String subject = "the stage \"" + declaration.name() + "\"";
        try {
            loadOptionTypes(declaration.options(), new HashSet<>());
        } catch (TypeNotPresentException e) {
            throw LinkageProblems.missing(subject, e.typeName(), e);
        } catch (LinkageError e) {
            throw LinkageProblems.explain(subject, e);
        }
        return new StageClass(type.asSubclass(EventProcessor.class), declaration);
    }

    /** A missing class is found here, and not halfway through reading the options. */
    private static void loadOptionTypes(Type type, Set<Type> seen) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> loadOptionTypes(argument, seen));
        } else if (type instanceof Class<?> plain && plain.isRecord() && seen.add(type)) {
            Stream.of(plain.getRecordComponents())
                    .forEach(component -> loadOptionTypes(component.getGenericType(), seen));
        }
    }

    public String name() {
        return declaration.name();
    }

    /** Whether it writes something of its own before a commit. */
    public boolean flushes() {
        return Stream.of(type.getMethods())
                .anyMatch(method -> method.getName().equals("flush")
                        && method.getParameterCount() == 0
                        && method.getDeclaringClass() != EventProcessor.class);
    }

    public ClassLoader classLoader() {
        return type.getClassLoader();
    }

    /** Makes an instance, throwing what its constructor throws. */
    public EventProcessor instantiate() throws Exception {
        try {
            return type.getConstructor().newInstance();
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    /** Runs the stage's code, which expects its own classes behind the thread's context class loader. */
    public void run(Call call) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        thread.setContextClassLoader(classLoader());
        try {
            call.run();
        } catch (LinkageError e) {
            throw LinkageProblems.explain("the stage \"" + name() + "\"", e);
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    /** A piece of a stage's work. */
    public interface Call {
        void run() throws Exception;
    }
}
