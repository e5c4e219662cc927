package dev.stagecraft.internal.core.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.core.secrets.Redaction;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Decodes the small text files that set a pipeline up. */
public final class TextFiles {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private TextFiles() {}

    /** Stops at the limit, since a name that was mistyped may be that of any file. */
    public static byte[] contentOf(URI file, InputStream in) throws IOException {
        byte[] content = in.readNBytes(Math.toIntExact(Limit.RECORD_MIB.bytes() + 1));
        if (content.length > Limit.RECORD_MIB.bytes()) {
            throw new ConfigurationException(
                    Uris.show(file) + Limit.RECORD_MIB.refusal(" is longer than the limit of %s MiB"));
        }
        return content;
    }

    public static String decode(URI file, byte[] content) {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
        } catch (CharacterCodingException e) {
            throw notUtf8(file);
        }
        // UTF-16 without its mark decodes too, with a NUL beside each letter.
        if (text.indexOf(0) >= 0) {
            throw notUtf8(file);
        }
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    private static ConfigurationException notUtf8(URI file) {
        return new ConfigurationException(Uris.show(file) + " is not UTF-8 text; save it as UTF-8");
    }

    /** Values lose the spaces around them, as Kafka's own settings do. */
    public static Map<String, String> properties(URI file, String text) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigurationException(Uris.show(file) + " is not a properties file: " + e.getMessage(), e);
        }
        Map<String, String> entries = new TreeMap<>();
        properties
                .stringPropertyNames()
                .forEach(name -> entries.put(name, properties.getProperty(name).strip()));
        entries.forEach(Redaction::learnProperty);
        return Collections.unmodifiableMap(entries);
    }
}
