package dev.stagecraft.internal.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Turns a file's text into the UTF-8 that its readers take. No encoding is ever guessed. */
public final class TextEncoding {
    static final String ADVICE = "save the file as UTF-8, or set the option encoding (--encoding)";

    private TextEncoding() {}

    /** @param name null for UTF-8 */
    public static Charset named(@Nullable String name) {
        try {
            return name == null ? UTF_8 : Charset.forName(name.strip());
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "expected an encoding such as UTF-8, UTF-16, windows-1252 or Shift_JIS, found "
                            + Values.describe(name),
                    e);
        }
    }

    /** Reading throws {@link CharacterCodingException} at bytes that the encoding does not have. */
    static InputStream asUtf8(InputStream file, Charset encoding) throws IOException {
        return encoding.equals(UTF_8)
                ? file
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(file, encoding.newDecoder()))
                        .setCharset(UTF_8)
                        .get();
    }

    /** @throws BadValueException unless the record is UTF-8 */
    static String textOf(byte[] record) {
        try {
            return Texts.fromUtf8(record, 0, record.length);
        } catch (BadValueException e) {
            throw new BadValueException(e.getProblem() + "; " + ADVICE + ", such as to windows-1252");
        }
    }
}
