package dev.stagecraft.stages.sql;

import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;

/** Runs one query, with the id {@code q}, over a few tables and streams. The query starts on line 13, in column 7. */
final class Shop {
    private Shop() {}

    static Harness run(TestKit kit, String query) {
        return kit.pipeline(fileWith("|\n" + query.indent(6)));
    }

    static String fileWith(String yamlValue) {
        return """
                version: 2
                name: shop
                connections: {kafka: {bootstrap.servers: in-memory}}
                onError: {deadLetter: dead}
                steps:
                  - {id: customers, source: kafka, with: {topic: c, spec: 'id:int, name:string, phone:string', as: table, primaryKey: id}}
                  - {id: orders, source: kafka, with: {topic: o, spec: 'id:int, customer_id:int, total:decimal(9,2)', as: table, primaryKey: id}}
                  - {id: page-views, source: kafka, with: {topic: v, spec: 'customer_id:int, page:string, tags:map<string>, ...more'}}
                  - {id: clicks, source: kafka, with: {topic: k, spec: 'customer_id:int, n:long'}}
                  - {id: raw, source: kafka, with: {topic: r, spec: 'id:int', format: debezium-json, as: stream}}
                  - id: q
                    sql:\s""" + yamlValue;
    }
}
