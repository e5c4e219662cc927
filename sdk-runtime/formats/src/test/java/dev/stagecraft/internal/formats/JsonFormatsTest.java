package dev.stagecraft.internal.formats;

import static dev.stagecraft.internal.formats.Fixtures.FAIL;
import static dev.stagecraft.internal.formats.Fixtures.IGNORE;
import static dev.stagecraft.internal.formats.Fixtures.event;
import static dev.stagecraft.internal.formats.Fixtures.hex;
import static dev.stagecraft.internal.formats.Fixtures.jsonBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class JsonFormatsTest {
    private static Object[] read(String spec, String message) {
        return RowDecoders.json(EventSpec.parse(spec), IGNORE)
                .decode(jsonBytes(message))
                .get(0)
                .values();
    }

    @Test
    void fieldsAreConvertedInAnyOrderAndMissingOnesAreNull() {
        Object[] values = read(
                "id:int, price:decimal(5,2), note:string, tags:map<array<long>>",
                "\uFEFF{'tags':{'a':[1,'2']},'skipped':{'id':[9]},'price':1.5,'id':'7'}");

        assertThat(values).containsExactly(7, new BigDecimal("1.50"), null, Map.of("a", List.of(1L, 2L)));
    }

    @Test
    void eachElementOfATopLevelArrayIsARow() {
        RowDecoder decoder = RowDecoders.json(EventSpec.parse("id:int"), FAIL);

        assertThat(decoder.decode(jsonBytes("[{'id':1},{'id':2}]")))
                .extracting(row -> row.values()[0])
                .containsExactly(1, 2);
        assertThat(decoder.decode(jsonBytes("[]"))).isEmpty();
    }

    @Test
    void exactNameWinsEvenWhenItComesLater() {
        assertThat(read("id:int, name:string, ...rest", "{'ID':'x','NAME':'Ada','id':1,'rest':[2]}"))
                .containsExactly(1, "Ada", Map.of("ID", "x", "rest", List.of(2)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':1,'items':[{'qty':1},{'qty':'x'}]} | items[1].qty: expected int, found "x"
            {'id':1,'ITEMS':[{'qty':1.5}]}           | items[0].qty: expected int, found 1.5
            {}                                       | id: expected int not null, but the field is missing
            {'id':null}                              | id: expected int not null, found null
            {'id':1,'id':2}                          | id: the key appears twice
            {'ID':1,'Id':2}                          | id: both "ID" and "Id" match
            [{'id':1},2]                             | [1]: expected a JSON object, found 2
            [{'id':1},{'id':'x'}]                    | [1].id: expected int
            {'id':1}{'id':2}                         | expected one JSON value
            {'id':1,'skipped':[}                     | malformed JSON
            """)
    void badMessageNamesThePathAndTheCause(String message, String error) {
        assertThatThrownBy(() -> read("id:int not null, items:array<struct<qty:int>>", message))
                .isInstanceOf(BadValueException.class)
                .hasMessageStartingWith(error);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "22 e9 22",
                "22 c0 80 22",
                "22 ed a0 bd 22",
                "22 f7 bf bf bf 22",
                "ff fe 31 00",
                "31 00",
                "00 00 00 00 01"
            })
    void bytesThatAreNotUtf8AreNeverGarbled(String bytes) {
        assertThatThrownBy(() -> ValueDecoders.json(DataType.STRING).decode(hex(bytes)))
                .isInstanceOf(BadValueException.class);
    }

    @Test
    void eachUndeclaredFieldIsNamedOnceAndWarningsComeToAnEnd() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        ch.qos.logback.classic.Logger logger =
                (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(UndeclaredFields.class);
        logger.addAppender(log);
        RowDecoder decoder = RowDecoders.json(
                EventSpec.parse("items:array<struct<qty:int>>"),
                ConversionRules.of(new UndeclaredFields(ExtraFields.WARN, "step 1")));

        for (int i = 0; i < 1000; i++) {
            decoder.decode(jsonBytes("{'items':[{'qyt':1},{'qyt':2}],'key" + i + "':0}"));
        }

        logger.detachAppender(log);
        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .hasSize(201)
                .containsOnlyOnce(
                        "step 1: the field \"items[].qyt\" is not declared and is left out; did you mean \"qty\"?");
    }

    @Test
    void linesGiveOneRowEachAndABadOneIsNumbered() {
        RowDecoder decoder = RowDecoders.jsonLines(EventSpec.parse("n:int"), FAIL);

        assertThat(decoder.decode(jsonBytes("{'n':1}\r\n \r\n{'n':2}\n")))
                .extracting(row -> row.values()[0])
                .containsExactly(1, 2);
        assertThatThrownBy(() -> decoder.decode(jsonBytes("{'n':1}\n\n{'other':2}")))
                .hasMessage("other: the field is not declared (line 3 of the message)");
    }

    @Test
    void absentAttributeIsWrittenOnlyAsTheUserChose() {
        Event event = event("id:int, doc:string, note:string", 1, Absent.VALUE, null);

        assertThat(ValueEncoders.json(WhenAbsent.NULL).encode(event))
                .isEqualTo(jsonBytes("{'id':1,'doc':null,'note':null}"));
        assertThat(ValueEncoders.json(WhenAbsent.OMIT).encode(event)).isEqualTo(jsonBytes("{'id':1,'note':null}"));
        assertThatThrownBy(() -> ValueEncoders.json(WhenAbsent.FAIL).encode(event))
                .hasMessageStartingWith("doc: ")
                .hasMessageContaining("whenAbsent");
    }
}
