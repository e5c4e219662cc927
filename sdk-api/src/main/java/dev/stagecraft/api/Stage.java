package dev.stagecraft.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Declares an {@link EventProcessor} as a stage that pipelines can name. The class must be public, with a public
 * constructor that takes nothing.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Stage {
    /** The name in pipeline files: a letter, then letters, digits, {@code -} and {@code _}. */
    String name();

    /** One sentence on what the stage does. */
    String description() default "";

    /**
     * The attributes that the stage reads, as an {@link EventSpec}. They are matched to the upstream attributes by
     * name, or fed by the step's {@code map:}. Left empty, the stage sees every upstream attribute.
     */
    String inputSpec() default "";

    /**
     * Whether {@link Attr#getObjectValue} gives a {@code timestamp} of the {@link #inputSpec} as GoldenGate Stream Analytics
     * does: as a {@link Long} of nanoseconds since 1970-01-01T00:00Z.
     */
    boolean timestampsAsNanos() default false;

    /**
     * The attributes that the stage writes, as an {@link EventSpec}; {@code *} carries the upstream attributes along.
     * Left empty it means {@code *}, unless {@link EventProcessor#plan} declares an output.
     */
    String outputSpec() default "";

    /**
     * The public record that the step's {@code with:} is bound to. A component may be a boolean, number, {@link String},
     * enum, {@link Duration}, {@link URI}, {@link Expression}, {@link EventSpec}, {@link DataType}, {@link FormatChoice}, {@link Secret},
     * another such record, or a {@link List} or string-keyed {@link Map} of these. It is required unless it has a
     * {@link Default} or is {@link Nullable}. The record's constructor may refuse values with an {@link
     * IllegalArgumentException}. Without a record, any {@code with:} is accepted and reaches the stage as text.
     */
    Class<? extends Record> options() default Record.class;

    /**
     * Whether deletes are handed to the stage. Otherwise they go around it: they keep their key and the attributes that
     * are carried or {@linkplain PlanContext#compute computed}, and those that the stage writes are absent.
     */
    boolean seesDeletes() default false;
}
