package dev.stagecraft.internal.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** An event to evaluate expressions against. */
record Sample(FakeEvent event, FunctionCatalog functions) {
    static final Sample ORDER = of("""
            id:int not null, big:long, zero:int, nothing:int, price:decimal(9,2), ratio:double, weight:float,
            name:string, mobile:string, age:string, blank:string, yes:boolean, no:boolean, unknown:boolean, raw:bytes,
            at:timestamp, local:local_timestamp, day:date, clock:time, tags:array<string>, counts:map<int>,
            items:array<struct<sku:string not null, qty:string>>, address:struct<city:string not null, zip:int>,
            body:json, `unit price`:int, `kafka.topic`:string
            """, """
            {"id": 7, "big": 9007199254740993, "zero": 0, "price": 19.99, "ratio": 0.1, "weight": 0.1,
             "name": "Ada", "mobile": "555-0100", "age": "x36", "blank": "", "yes": true, "no": false, "raw": "/wA=",
             "at": "2021-03-28T00:30:00Z", "local": "2021-03-28T01:30:00", "day": "2024-02-29", "clock": "13:30:05",
             "tags": ["a", null, "b"], "counts": {"x": 1, "Y": 2},
             "items": [{"sku": "A", "qty": "2"}, {"sku": "B", "qty": "many"}], "address": {"city": "Leeds"},
             "body": {"type": "0003", "n": 1.5, "digits": "42", "ms": "1616893200000", "none": "", "ok": true,
                      "list": [1, {"a": 2}], "ab": 1, "AB": 2},
             "unit price": 3, "kafka.topic": "t"}
            """);

    static Sample of(String spec, String json) {
        EventSpec attributes = EventSpec.parse(spec);
        Struct struct = (Struct) Converters.to(DataType.struct(attributes)).convert(json);
        List<Object> values = IntStream.range(0, attributes.getNoAttrs())
                .mapToObj(struct::get)
                .toList();
        return new Sample(new FakeEvent(attributes, values, false), FunctionCatalog.builtIn());
    }

    /** A delete that knows nothing of its row. */
    Sample emptyDelete() {
        return new Sample(
                new FakeEvent(event.spec(), Collections.nCopies(event.values().size(), Absent.VALUE), true), functions);
    }

    Sample with(FunctionCatalog catalog) {
        return new Sample(event, catalog);
    }

    Expression compile(String text) {
        return new ExpressionCompiler(functions).compile(text, event.spec(), DataType.STRING);
    }

    /** The value, which must be exactly of the type that the expression claims. */
    Object evaluate(String text) {
        Expression expression = compile(text);
        Object value = expression.evaluate(event);
        DataType claimed = event.isDelete() ? expression.getType().withNullable(true) : expression.getType();
        assertThatCode(() -> assertThat(Values.equal(ValueCheck.check(claimed, value), value))
                        .isTrue())
                .as("%s is a %s", text, claimed)
                .doesNotThrowAnyException();
        return value;
    }

    String json(String text) {
        return Json.write(evaluate(text));
    }

    /** The value as JSON, or else the message after "refused: " (by the compiler) or "bad: " (for the event). */
    String outcome(String text) {
        try {
            return json(text);
        } catch (ConfigurationException e) {
            return "refused: " + e.getMessage();
        } catch (BadValueException e) {
            return "bad: " + e.getMessage();
        }
    }
}
