package dev.stagecraft.internal.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.formats.values.Json;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.event.KeyValuePair;

/** One JSON object a line. Logback's own encoder would write a message's arguments and traces with their secrets. */
final class JsonLogLayout extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
        Map<String, Object> line = new LinkedHashMap<>();
        line.put("time", event.getInstant().truncatedTo(ChronoUnit.MILLIS));
        line.put("level", event.getLevel().toString());
        line.put("logger", event.getLoggerName());
        line.put("thread", textOf(event.getThreadName()));
        line.put("message", textOf(String.valueOf(event.getFormattedMessage())));
        if (event.getThrowableProxy() != null) {
            line.put("exception", textOf(ThrowableProxyUtil.asString(event.getThrowableProxy())));
        }
        for (KeyValuePair pair : requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of())) {
            String name = textOf(String.valueOf(pair.key));
            boolean plain = pair.value instanceof Long || pair.value instanceof Integer || pair.value instanceof Double;
            line.putIfAbsent(name, plain ? pair.value : textOf(Redaction.show(name, String.valueOf(pair.value))));
        }
        return Json.write(line) + "\n";
    }

    /** Through bytes, as half a surrogate pair would cost the whole line. */
    private static String textOf(String text) {
        return new String(Redaction.apply(text).getBytes(UTF_8), UTF_8);
    }
}
