package dev.stagecraft.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.files.CsvLayout;
import dev.stagecraft.internal.formats.files.FileFormat;
import dev.stagecraft.internal.formats.files.FileRecord;
import dev.stagecraft.internal.formats.files.ReadOptions;
import dev.stagecraft.internal.formats.files.ValueReader;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** What the tests of several formats share. */
public final class Fixtures {
    public static final ConversionRules IGNORE = ConversionRules.DEFAULT;
    public static final ConversionRules FAIL = ConversionRules.of(new UndeclaredFields(ExtraFields.FAIL, "test"));

    private Fixtures() {}

    /** JSON that is easier to read in Java source, with single quotes for double ones. */
    public static String json(String text) {
        return text.replace('\'', '"');
    }

    public static byte[] jsonBytes(String text) {
        return json(text).getBytes(UTF_8);
    }

    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** A file's records, as they are read without a spec or a schema. */
    public static List<Object> values(FileFormat format, byte[] file) throws IOException {
        return values(new ValueReader(
                format, new ByteArrayInputStream(file), null, CsvLayout.UNSTATED, new ReadOptions(IGNORE, UTF_8)));
    }

    public static List<Object> values(ValueReader reader) throws IOException {
        List<Object> values = new ArrayList<>();
        for (FileRecord record = reader.next(); record != null; record = reader.next()) {
            values.add(ValueReader.valueOf(record));
        }
        return values;
    }

    /** An event with these values, of which {@link Absent#VALUE} marks the absent ones. */
    public static Event event(String spec, Object... values) {
        Event event = mock(Event.class);
        when(event.getSpec()).thenReturn(EventSpec.parse(spec));
        for (int i = 0; i < values.length; i++) {
            when(event.get(i)).thenReturn(values[i] instanceof Absent ? null : values[i]);
            when(event.isAbsent(i)).thenReturn(values[i] instanceof Absent);
        }
        return event;
    }
}
