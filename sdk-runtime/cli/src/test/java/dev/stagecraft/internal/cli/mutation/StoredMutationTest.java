package dev.stagecraft.internal.cli.mutation;

import static dev.stagecraft.internal.cli.mutation.Sample.SPEC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.LetterBody;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What Stagecraft wrote itself comes back from topics that others can write to. */
class StoredMutationTest {
    private static final int ROUNDS = 3000;
    private static final RecordPosition POSITION = new RecordPosition("orders", 1, 2, 1709208000000L, false);
    private static final Place PLACE = new Place("orders", 1, "merge", null);

    private final Mutations stored = Mutations.allowing(ConfigurationException.class);
    private final Mutations letters =
            Mutations.allowing(ConfigurationException.class).and(BadValueException.class);
    private final RuntimeEvent event = new RuntimeEvent(
            SPEC,
            RowDecoders.json(SPEC, ConversionRules.DEFAULT)
                    .decode(Sample.JSON.getBytes(UTF_8))
                    .get(0)
                    .values(),
            Envelope.of(MessageKey.of(7L), List.of(Header.ofText("trace", "t1")), POSITION, false));

    @Test
    void state() throws Exception {
        stored.check(
                Packer.versioned(StoredForm.EVENT).value(event).toBytes(),
                ROUNDS,
                damaged ->
                        Json.write(Unpacker.versioned(StoredForm.EVENT, damaged).value(DataType.struct(SPEC))));
    }

    @Test
    void shuffledEvent() throws Exception {
        StoredEvents events = new StoredEvents(
                new Shape(SPEC, DataType.LONG, false, false, Map.of()), topic -> ValueDecoders.int64());

        stored.check(
                events.write(event, "lane"),
                ROUNDS,
                damaged -> use(events.read(damaged).event()));
    }

    @Test
    void letterOfAnEvent() throws Exception {
        letters.check(LetterBody.write(event, PLACE).value(), ROUNDS, damaged -> {
            LetterBody body = LetterBody.of(letter(damaged, Letter.EVENT));
            body.place();
            use(body.event(SPEC, DataType.LONG, ValueDecoders.int64()));
        });
    }

    @Test
    void letterOfATimer() throws Exception {
        Message timer = LetterBody.write(TimeDomain.EVENT_TIME, 5, new Object[] {1, "a"}, PLACE, POSITION);

        letters.check(timer.value(), ROUNDS, damaged -> {
            LetterBody body = LetterBody.of(letter(damaged, Letter.TIMER));
            body.domain();
            body.time();
            body.keyParts(EventSpec.parse("id:int, name:string"));
        });
    }

    @Test
    void headersOfALetter() throws Exception {
        String lines = letter(new byte[0], Letter.RECORD).toMessage("dead", 0).headers().stream()
                .map(header -> header.getName() + "=" + header.getText())
                .collect(joining("\n"));

        letters.check(lines, ROUNDS, damaged -> {
            List<Header> headers = new String(damaged, UTF_8)
                    .lines()
                    .map(line -> line.split("=", 2))
                    .map(parts -> parts.length == 2 ? Header.ofText(parts[0], parts[1]) : Header.of(parts[0], null))
                    .toList();
            Letter.of(new Message("dead", null, null, headers, 0))
                    .ifPresent(letter -> Json.write(letter.position().toString()));
        });
    }

    private static Letter letter(byte[] value, String form) {
        return new Letter(new Message("orders", null, value, List.of(), 0), "job", "merge", "failed", POSITION, form);
    }

    private static void use(RuntimeEvent read) {
        Json.write(List.of(read, read.envelope().position().toString(), read.toString()));
    }
}
