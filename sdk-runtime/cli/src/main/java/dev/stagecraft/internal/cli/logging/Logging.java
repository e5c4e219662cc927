package dev.stagecraft.internal.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs to standard error. Our libraries are silent unless asked, because we report their failures ourselves, once and
 * without their stack traces. Stages log from INFO up.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String OPERATORS_FILE = "logback.configurationFile";
    private static final List<String> LIBRARIES = List.of(
            "org.apache",
            "kafka",
            "state.change",
            "com.zaxxer",
            "org.eclipse",
            "BlockStateChange",
            "SecurityLogger",
            "http.requests");

    private static volatile boolean json;

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        if (System.getProperty(OPERATORS_FILE) != null) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        PatternLayout text = new PatternLayout();
        text.setPattern("%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %msg%n");
        logTo(context, text);
        setLevels(context, false);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** It wins over an operator's own file, as the flag is the later word. */
    public static void useJson() {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext context) {
            context.getLogger(Logger.ROOT_LOGGER_NAME).detachAndStopAllAppenders();
            logTo(context, new JsonLogLayout());
            json = true;
        }
    }

    static boolean isJson() {
        return json;
    }

    private static void logTo(LoggerContext context, Layout<ILoggingEvent> layout) {
        layout.setContext(context);
        layout.start();
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(context);
        encoder.setCharset(UTF_8);
        encoder.setLayout(layout);
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(context);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
    }

    public static void setVerbose(boolean verbose) {
        if (verbose
                && System.getProperty(OPERATORS_FILE) == null
                && LoggerFactory.getILoggerFactory() instanceof LoggerContext context) {
            setLevels(context, true);
        }
    }

    private static void setLevels(LoggerContext context, boolean verbose) {
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
        context.getLogger("dev.stagecraft").setLevel(verbose ? Level.DEBUG : Level.INFO);
        LIBRARIES.forEach(library -> context.getLogger(library).setLevel(verbose ? Level.INFO : Level.OFF));
        // It logs each poll that BoundedConsumer ends as an error.
        context.getLogger("org.apache.kafka.clients.consumer.internals.CompletedFetch")
                .setLevel(Level.OFF);
    }
}
