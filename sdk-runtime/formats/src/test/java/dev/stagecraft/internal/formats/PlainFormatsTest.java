package dev.stagecraft.internal.formats;

import static dev.stagecraft.internal.formats.Fixtures.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import org.junit.jupiter.api.Test;

class PlainFormatsTest {
    @Test
    void encodersConvertTheirValue() {
        assertThat(ValueEncoders.text().encode(42)).isEqualTo(hex("34 32"));
        assertThat(ValueEncoders.int32().encode("258")).isEqualTo(hex("00 00 01 02"));
        assertThat(ValueEncoders.int64().encode(-2)).isEqualTo(hex("ff ff ff ff ff ff ff fe"));
        assertThat(ValueEncoders.bytes().encode("yv4=")).isEqualTo(hex("ca fe"));
        assertThatThrownBy(() -> ValueEncoders.int32().encode(1L << 40)).hasMessageContaining("out of range");
    }

    @Test
    void numbersNeedTheirExactLength() {
        assertThat(ValueDecoders.int32().decode(hex("00 00 01 02"))).isEqualTo(258);
        assertThatThrownBy(() -> ValueDecoders.int64().decode(hex("00 00 01 02")))
                .hasMessage("expected a long of 8 bytes, found 4 bytes");
    }

    @Test
    void textMustBeUtf8ButMayHoldTheReplacementCharacter() {
        assertThat(ValueDecoders.text().decode(hex("ef bf bd"))).isEqualTo("\uFFFD");
        assertThatThrownBy(() -> ValueDecoders.text().decode(hex("61 e9")))
                .hasMessage("expected UTF-8 text, found the byte 0xe9 at position 1");
    }

    @Test
    void singleValueBecomesTheOnlyAttribute() {
        RowDecoder decoder = RowDecoders.single(EventSpec.parse("n:long"), ValueDecoders.text(), Fixtures.IGNORE);

        assertThat(decoder.decode(hex("37")).get(0).values()).containsExactly(7L);
        assertThatThrownBy(() -> decoder.decode(hex("78"))).hasMessage("n: expected long, found \"x\"");
        assertThatThrownBy(() ->
                        RowDecoders.single(EventSpec.parse("a:int, b:int"), ValueDecoders.text(), Fixtures.IGNORE))
                .isInstanceOf(ConfigurationException.class);
    }
}
