package dev.stagecraft.internal.cli.mutation;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import org.apache.avro.Schema;

/** One record with every type, in the spellings that the tests start from. */
final class Sample {
    static final String SPEC_TEXT = """
            id:int not null, big:long, ratio:float, share:double, price:decimal(9,2), ok:boolean, name:string, raw:bytes,
            at:timestamp, local:local_timestamp, day:date, hour:time, tags:array<string not null>, stock:map<long>,
            ship:struct<zip:string, `floor`:int>, any:json""";

    static final EventSpec SPEC = EventSpec.parse(SPEC_TEXT);

    static final String JSON = """
            {"id":1,"big":"9007199254740993","ratio":0.5,"share":1e-3,"price":19.99,"ok":true,"name":"Zoë","raw":"yv4=",\
            "at":"2024-02-29T12:00:00Z","local":1709208000000,"day":"29-Feb-2024","hour":"1:30 PM","tags":["a","b"],\
            "stock":{"k":2},"ship":{"zip":"0012","floor":3},"any":[1,{"b":null}]}""";

    static final String CSV = """
            Orders

            id;big;ratio;share;price;ok;name;raw;at;local;day;hour;tags;stock;ship;any
            1;2;0.5;1e-3;19.99;true;"Zoë; ""Z""\";yv4=;2024-02-29T12:00:00Z;1709208000000;2024-02-29;13:30;[];{};{};x
            2;;;;;;;;;;;;;;;
            """;

    static final String SCHEMA_TEXT = """
            {"type":"record","name":"Order","namespace":"shop","fields":[
             {"name":"id","type":"int","aliases":["no"]},{"name":"big","type":["null","long"],"default":null},
             {"name":"ratio","type":"float","default":1},{"name":"share","type":"double"},
             {"name":"price","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}},
             {"name":"ok","type":"boolean"},{"name":"name","type":"string"},
             {"name":"raw","type":{"type":"fixed","name":"Two","size":2}},
             {"name":"at","type":{"type":"long","logicalType":"timestamp-micros"}},
             {"name":"local","type":{"type":"long","logicalType":"local-timestamp-millis"}},
             {"name":"day","type":{"type":"int","logicalType":"date"}},
             {"name":"hour","type":{"type":"int","logicalType":"time-millis"}},
             {"name":"tags","type":{"type":"array","items":{"type":"enum","name":"Tag","symbols":["a","b"]}}},
             {"name":"stock","type":{"type":"map","values":"long"},"default":{"k":1}},
             {"name":"ship","type":{"type":"record","name":"Ship","fields":[
               {"name":"zip","type":"string"},{"name":"floor","type":"int"},{"name":"next","type":["null","Ship"],"default":null}]}},
             {"name":"any","type":{"type":"array","items":["int",{"type":"map","values":"null"}]}},
             {"name":"uuid","type":{"type":"string","logicalType":"uuid"},"default":"00010203-0405-0607-0809-0a0b0c0d0e0f"},
             {"name":"wide","type":{"type":"bytes","logicalType":"big-decimal"},"default":"\\u0002\\u0001\\u0004"}]}""";

    static final Schema SCHEMA = AvroSchemas.parse(SCHEMA_TEXT);

    private Sample() {}

    /** A row must be of its spec, and fit to be written out again. */
    static void checkRows(List<Row> rows) {
        for (Row row : rows) {
            for (int i = 0; i < row.values().length; i++) {
                Object value = row.values()[i];
                DataType type = SPEC.getAttr(i).getType();
                if (!(value instanceof Absent)) {
                    checkValue(row.delete() ? type.withNullable(true) : type, value);
                }
            }
        }
    }

    private static void checkValue(DataType type, Object value) {
        try {
            Json.write(ValueCheck.check(type, value));
        } catch (RuntimeException e) {
            throw new AssertionError("a decoder let a wrong " + type + " through: " + e.getMessage(), e);
        }
    }
}
