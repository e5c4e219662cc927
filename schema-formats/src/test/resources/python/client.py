"""Runs Confluent's Python client against Stagecraft's formats.

  client.py fixtures REGISTRY_URL > written.properties
  client.py check REGISTRY_URL BOOTSTRAP_SERVERS STAGECRAFT [--no-descriptors]

`fixtures` prints what the client writes, for the Java tests. `check` sends the same messages through a pipeline, and
reads the results with the client. Both need confluent-kafka[protobuf,json,schemaregistry] and grpcio-tools.
`--no-descriptors` is for a registry that cannot turn .proto text into a descriptor, as the client asks when it reads.
"""

import base64
import json
import subprocess
import sys
import tempfile
import uuid
from decimal import Decimal
from pathlib import Path

from confluent_kafka import Consumer, Producer
from confluent_kafka.admin import AdminClient, NewTopic
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient, topic_subject_name_strategy
from confluent_kafka.schema_registry.common.protobuf import _init_pool, decimal_to_protobuf
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

HERE = Path(__file__).resolve().parent
SETTINGS = {"subject.name.strategy": topic_subject_name_strategy}
ORDER = {
    "id": str(2**64 - 1), "shop": 2**32 - 1, "status": 7, "rating": 0,
    "lines": [{"sku": "é", "price": {"currency": "EUR", "cents": -5}}],
    "notes": {"-3": "late"}, "totals": {"true": {"cents": 1}}, "steps": [-1, 300], "voucher": 0,
    "placed": "1969-12-31T23:59:59.123456789Z", "wait": "-1.5s", "floor": 0,
    "extra": {"a": [1, 2.5, None, {"b": True}]}, "due": {"year": 2024, "month": 2, "day": 29}, "opens": {"hours": 9},
    "category": {"name": "a", "children": [{"name": "b"}]}, "code": "AP8=", "weight": 0.5,
}
CUSTOMER = {"id": 2**53 + 1, "name": None, "since": "2024-02-29T10:00:00Z", "home": {"city": "Tromsø"}, "tags": ["gold"]}


def compile_protos(folder: Path, *names: str) -> descriptor_pool.DescriptorPool:
    """Compiles with protoc, against the common files as the client has them."""
    pool = descriptor_pool.DescriptorPool()
    _init_pool(pool)
    common = descriptor_pb2.FileDescriptorSet()
    for name in ("google/protobuf/descriptor", "google/protobuf/duration", "google/protobuf/struct", "google/protobuf/timestamp",
                 "google/protobuf/wrappers", "google/type/date", "google/type/timeofday", "confluent/meta", "confluent/types/decimal"):
        pool.FindFileByName(name + ".proto").CopyToProto(common.file.add())
    with tempfile.TemporaryDirectory() as scratch:
        given, made = Path(scratch, "common"), Path(scratch, "made")
        given.write_bytes(common.SerializeToString())
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", f"-I{folder}", f"--descriptor_set_in={given}", f"-o{made}", *names], check=True)
        for file in descriptor_pb2.FileDescriptorSet.FromString(made.read_bytes()).file:
            pool.Add(file)
    return pool


POOL = compile_protos(HERE, "shop/money.proto", "shop/order.proto", "legacy.proto", "price.proto")


def message(name: str, fields: dict):
    return json_format.ParseDict(fields, message_factory.GetMessageClass(POOL.FindMessageTypeByName(name))())


def price():
    made = message("Price", {})
    made.net.MergeFromString(decimal_to_protobuf(Decimal("-12.30"), 2).SerializeToString())
    made.rate.MergeFromString(decimal_to_protobuf(Decimal("0.125"), 3).SerializeToString())
    return made


MESSAGES = {
    "order": message("shop.Order", ORDER),
    "empty": message("shop.Order", {}),
    "line": message("shop.Order.Line", ORDER["lines"][0]),
    "legacy": message("Legacy", {"id": 1, "marks": [1, 2], "box": {"width": 3}}),
    "price": price(),
}


def on(topic: str) -> SerializationContext:
    return SerializationContext(topic, MessageField.VALUE)


def written(registry: SchemaRegistryClient, prefix: str) -> dict[str, bytes]:
    values = {name: ProtobufSerializer(type(value), registry, SETTINGS)(value, on(prefix + name)) for name, value in MESSAGES.items()}
    address = Schema((HERE / "address.json").read_text(), "JSON")
    registry.register_schema("address.json", address)
    reference = SchemaReference("address.json", "address.json", registry.lookup_schema("address.json", address).version)
    customer = Schema((HERE / "customer.json").read_text(), "JSON", [reference])
    return values | {"customer": JSONSerializer(customer, registry, conf=SETTINGS)(CUSTOMER, on(prefix + "customer"))}


def fixtures(url: str) -> None:
    print("# Made by client.py: messages in hex, and the descriptors that the client registers.")
    for name, value in written(SchemaRegistryClient({"url": url}), "").items():
        print(f"{name}={value.hex()}")
    for name in ("shop/money.proto", "shop/order.proto", "legacy.proto", "price.proto"):
        print(f"{name}={base64.b64encode(POOL.FindFileByName(name).serialized_pb).decode()}")


def check(url: str, brokers: str, stagecraft: str, *flags: str) -> None:
    registry, prefix = SchemaRegistryClient({"url": url}), f"t{uuid.uuid4().hex[:8]}-"
    producer, admin = Producer({"bootstrap.servers": brokers}), AdminClient({"bootstrap.servers": brokers})
    for name, value in written(registry, prefix).items():
        admin.create_topics([NewTopic(prefix + name, 1)])[prefix + name].result()
        producer.produce(prefix + name, value)
    producer.flush()
    files = {"order": "shop/order.proto", "empty": "shop/order.proto", "line": "shop/order.proto", "legacy": "legacy.proto", "customer": "customer.json"}
    steps, outputs = [], {}
    for name in [*MESSAGES, "customer"]:
        chosen = {"customer": "json-schema", "line": {"name": "protobuf", "message": "Line"}}.get(name, "protobuf")
        steps.append({"id": name, "source": "kafka", "with": {"topic": prefix + name, "format": chosen}})
        ways = {"subject": {"subject": f"{prefix}{name}-value"}, "derived": {}}
        if name in files:
            ways["file"] = {"schema": str(HERE / files[name])}
        for way, options in ways.items():
            topic = f"{prefix}{name}-{way}"
            outputs[topic] = name, way
            steps.append({"id": f"{name}-{way}", "stage": "write-kafka", "from": name, "with": {"topic": topic, "format": chosen, **options}})
    with tempfile.TemporaryDirectory() as scratch:
        connections = {"kafka": {"bootstrap.servers": brokers, "schema.registry.url": url}}
        pipeline = {"version": 1, "name": prefix + "check", "connections": connections, "settings": {"createTopics": True}, "steps": steps}
        Path(scratch, "pipeline.yaml").write_text(json.dumps(pipeline, indent=1))
        subprocess.run([stagecraft, "run", "pipeline.yaml", "--drain"], cwd=scratch, check=True)
    consumer = Consumer({"bootstrap.servers": brokers, "group.id": prefix, "auto.offset.reset": "earliest"})
    consumer.subscribe(list(outputs))
    # A client of its own, since one caches a schema by its id in whichever form it first got.
    descriptors = None if flags else SchemaRegistryClient({"url": url})
    for _ in outputs:
        got = consumer.poll(60)
        compare(registry, descriptors, got.topic(), got.value(), *outputs[got.topic()])
        print("read", *outputs[got.topic()])
    consumer.close()


def compare(registry: SchemaRegistryClient, descriptors: SchemaRegistryClient | None, topic: str, value: bytes, name: str, way: str) -> None:
    if name == "customer":
        found = JSONDeserializer(None, schema_registry_client=registry, conf=SETTINGS)(value, on(topic))
        assert found == CUSTOMER, found
        return
    expected = MESSAGES[name]
    if way == "derived":
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "derived.proto").write_text(registry.get_version(topic + "-value", 1).schema.schema_str)
            (root,) = compile_protos(Path(scratch), "derived.proto").FindFileByName("derived.proto").message_types_by_name.values()
        found = ProtobufDeserializer(message_factory.GetMessageClass(root), SETTINGS, descriptors)(value, on(topic))
        field, wanted = {"order": ("id", ORDER["id"]), "empty": ("id", "0"), "line": ("sku", "é"), "legacy": ("city", "Oslo"), "price": ("net", "-12.30")}[name]
        assert getattr(found, field) == wanted, found
        return
    found = ProtobufDeserializer(type(expected), SETTINGS, descriptors)(value, on(topic))
    if name == "legacy":  # Defaults are read as values, and so written.
        expected = message("Legacy", json_format.MessageToDict(expected) | {"city": "Oslo", "seal": "Af8="})
    if name == "price":  # Stagecraft states each number's precision, and the client does not.
        found.net.precision = found.rate.precision = 0
    assert found == expected, found


if __name__ == "__main__":
    {"fixtures": fixtures, "check": check}[sys.argv[1]](*sys.argv[2:])
