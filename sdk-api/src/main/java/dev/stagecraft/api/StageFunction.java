package dev.stagecraft.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;

/**
 * Adds a public static method of a public class to the expression language.
 *
 * <p>Parameters and the result may be {@code boolean}, {@code int}, {@code long}, {@code float}, {@code double}, their
 * boxes, {@link BigDecimal} for {@link DataType#BIG_DECIMAL}, {@link String}, {@code byte[]}, {@link Instant},
 * {@link LocalDateTime}, {@link LocalDate}, {@link LocalTime}, {@link Object} for {@code json}, or a {@link List} or
 * string-keyed {@link Map} of these. Outside a list or a map they may also be {@link java.math.BigInteger} or
 * {@link java.sql.Timestamp}. Where a null reaches a primitive parameter, the result is null and the method is not called.
 * Methods may share a name if their parameters differ.
 *
 * <p>The method is called from many threads at once. What it throws counts as if the stage had thrown it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface StageFunction {
    /** The name in expressions, where letter case is ignored. Left empty, it is the method's name. */
    String name() default "";

    /** One sentence on what the function gives. */
    String description() default "";
}
