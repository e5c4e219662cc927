package dev.stagecraft.api.internal.index;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks the options record of a built-in source, so that it is indexed and documented as a stage's options are. */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Source {
    public String name();

    String description();
}
