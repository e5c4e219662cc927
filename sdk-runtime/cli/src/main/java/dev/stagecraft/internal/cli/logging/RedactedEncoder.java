package dev.stagecraft.internal.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.EncoderBase;
import ch.qos.logback.core.spi.AppenderAttachable;
import dev.stagecraft.internal.core.secrets.Redaction;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Keeps secrets out of the logs that an operator's own Logback file sends elsewhere than to standard error. */
final class RedactedEncoder<E> extends EncoderBase<E> {
    private final Encoder<E> encoder;

    private RedactedEncoder(Encoder<E> encoder) {
        this.encoder = encoder;
    }

    static void install() {
        if (System.getProperty("logback.configurationFile") != null
                && LoggerFactory.getILoggerFactory() instanceof LoggerContext context) {
            context.getLoggerList().forEach(RedactedEncoder::wrapAll);
        }
    }

    private static void wrapAll(AppenderAttachable<?> parent) {
        parent.iteratorForAppenders().forEachRemaining(appender -> {
            if (appender instanceof OutputStreamAppender<?> output) {
                wrap(output);
            } else if (appender instanceof AppenderAttachable<?> queue) {
                wrapAll(queue);
            }
        });
    }

    private static <E> void wrap(OutputStreamAppender<E> appender) {
        if (!(appender.getEncoder() instanceof RedactedEncoder<E>)) {
            appender.setEncoder(new RedactedEncoder<>(appender.getEncoder()));
        }
    }

    @Override
    public byte[] encode(E event) {
        byte[] bytes = encoder.encode(event);
        String text = new String(bytes, UTF_8);
        String shown = Redaction.apply(text);
        return shown.equals(text) ? bytes : shown.getBytes(UTF_8);
    }

    @Override
    public byte @Nullable [] headerBytes() {
        return encoder.headerBytes();
    }

    @Override
    public byte @Nullable [] footerBytes() {
        return encoder.footerBytes();
    }
}
