package dev.stagecraft.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Declares an {@link AggregateFunction}. The class must be public, with a public constructor that takes nothing. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Aggregator {
    /** The name in calls: a letter, then letters, digits and {@code _}. Letter case is ignored. */
    String name();

    /** One line for the reference. */
    String description() default "";

    /** The {@link DataType} of its argument. */
    String argument();

    /** The type of its total. */
    String total();

    /** The type of its result; by default the total's. */
    String result() default "";

    /** Whether {@link AggregateFunction#remove} can take back every value, so that the host need not keep them. */
    boolean alwaysRemoves() default false;
}
