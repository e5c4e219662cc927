/** The types of Kafka Connect and Debezium, whether a value came as JSON, as Avro or inside Connect itself. */
@NullMarked
package dev.stagecraft.internal.formats.connect;

import org.jspecify.annotations.NullMarked;
