package dev.stagecraft.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a {@link Codec} as a format that the options {@code format} and {@code keyFormat} of topics can name. The class
 * must be public, with a public constructor that takes nothing.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface FormatPlugin {
    /** The name in pipeline files: a small letter, then small letters, digits and {@code -}. */
    String name();

    /** One sentence on the format. */
    String description() default "";

    /** The public record that the format's options are bound to, as a {@linkplain Stage#options stage's} are. Each is one value. */
    Class<? extends Record> options() default Record.class;
}
