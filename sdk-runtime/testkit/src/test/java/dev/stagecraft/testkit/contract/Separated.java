package dev.stagecraft.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.Codec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.FormatContext;
import dev.stagecraft.api.FormatPlugin;
import dev.stagecraft.api.Struct;
import java.io.Writer;
import java.util.Map;
import java.util.regex.Pattern;

/** A format of two cells, such as {@code 1|a}. */
@FormatPlugin(name = "separated", options = Separated.Options.class)
public final class Separated implements Codec {
    private static final DataType ROW = DataType.parse("struct<id:int not null, phone:string>");

    public record Options(@Default("|") String separator) {}

    @Override
    public DataType type(FormatContext context) {
        return ROW;
    }

    @Override
    public Reader reader(FormatContext context, DataType type) {
        String separator = Pattern.quote(context.options(Options.class).separator());
        return bytes -> {
            String[] cells = new String(bytes, UTF_8).split(separator, -1);
            if (cells[0].equals("halt")) {
                throw new ConfigurationException("the feed is another's");
            }
            return cells[0].equals("#") ? null : Map.of("id", cells[0], "phone", cells[1]);
        };
    }

    @Override
    public Writer writer(FormatContext context, DataType type) {
        String separator = context.options(Options.class).separator();
        return new Writer() {
            @Override
            public DataType type() {
                return ROW;
            }

            @Override
            public byte[] write(Object value) {
                return (((Struct) value).get("id") + separator + ((Struct) value).get("phone")).getBytes(UTF_8);
            }
        };
    }
}
