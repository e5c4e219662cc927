package dev.stagecraft.internal.formats.avro;

import org.apache.avro.Schema;

/** A schema and the id that messages name it by. */
public record RegisteredSchema(int id, Schema schema) {}
