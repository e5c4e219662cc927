package dev.stagecraft.internal.core.plugins;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.StageFunction;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/**
 * An indexed jar and the class loader of its code.
 *
 * @param name where it came from, for messages
 */
public record Plugin(String name, PluginIndex index, ClassLoader classLoader) {
    Class<?> load(String className) {
        try {
            return Class.forName(className, false, classLoader);
        } catch (ClassNotFoundException e) {
            throw new ConfigurationException(
                    "the index of the plugin " + name + " names " + className
                            + ", which it does not hold; build it again",
                    e);
        } catch (LinkageError e) {
            throw LinkageProblems.explain("the plugin " + name, e);
        }
    }

    /** The overloads that the index lists under a function's name. */
    List<Method> methodsOf(String function) {
        try {
            return index.functions().stream()
                    .filter(declared -> declared.name().equalsIgnoreCase(function))
                    .flatMap(declared -> Arrays.stream(
                                    load(declared.className()).getDeclaredMethods())
                            .filter(method -> method.getName().equals(declared.method()) && isNamed(method, function)))
                    .distinct()
                    .toList();
        } catch (LinkageError e) {
            throw LinkageProblems.explain("the plugin " + name, e);
        }
    }

    /** @param kind what messages call it */
    <T> T instanceOf(String className, Class<T> contract, String kind) {
        try {
            return load(className).asSubclass(contract).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new ConfigurationException(
                    "cannot create the " + kind + " " + className + ": " + requireNonNullElse(e.getCause(), e), e);
        } catch (LinkageError e) {
            throw LinkageProblems.explain("the plugin " + name, e);
        }
    }

    private static boolean isNamed(Method method, String function) {
        StageFunction declared = method.getAnnotation(StageFunction.class);
        return declared != null
                && function.equalsIgnoreCase(declared.name().isEmpty() ? method.getName() : declared.name());
    }
}
