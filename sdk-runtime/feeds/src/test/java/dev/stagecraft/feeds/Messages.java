package dev.stagecraft.feeds;

import dev.stagecraft.testkit.TestMessage;
import io.apicurio.registry.utils.converter.avro.AvroData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's records, as the real converters write them. */
final class Messages {
    private Messages() {}

    static TestMessage json(SourceRecord record, boolean withSchemas) {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", withSchemas), false);
            return TestMessage.of(converter.fromConnectData(record.topic(), record.valueSchema(), record.value()))
                    .key(converter.fromConnectData(record.topic(), record.keySchema(), record.key()));
        }
    }

    /** A container file of the changes among records that share their schema. */
    static byte[] avroFile(List<SourceRecord> records) throws IOException {
        List<SourceRecord> changes = records.stream().filter(Capture::isChange).toList();
        AvroData avro = new AvroData(10);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.create(avro.fromConnectSchema(changes.get(0).valueSchema()), file);
            for (SourceRecord change : changes) {
                writer.append(avro.fromConnectData(change.valueSchema(), change.value()));
            }
        }
        return file.toByteArray();
    }
}
