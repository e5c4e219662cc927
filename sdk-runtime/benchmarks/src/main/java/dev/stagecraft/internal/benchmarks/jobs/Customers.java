package dev.stagecraft.internal.benchmarks.jobs;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.peers.ByteCopy;
import dev.stagecraft.internal.benchmarks.peers.CustomersByHand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;

/** The example customers: changes to 10,000 customers, with three contacts each. */
public final class Customers {
    private static final String INPUT = "customers.changes";
    private static final int CUSTOMERS = 10_000;
    private static final int CHANGES = 1_800_000;

    private Customers() {}

    public static void run(Bench bench) throws Exception {
        String url = "jdbc:h2:" + bench.folder.resolve("crm");
        try (Connection database = DriverManager.getConnection(url);
                Statement statement = database.createStatement()) {
            statement.execute("""
                    CREATE TABLE contacts (contact_id INT PRIMARY KEY, customer_id INT, mobile VARCHAR(20))
                      AS SELECT x, MOD(x, %1$s), '+44 7700 ' || (900000 + x) FROM SYSTEM_RANGE(1, 3 * %1$s);
                    CREATE INDEX ON contacts (customer_id)""".formatted(CUSTOMERS));
        }
        bench.variables.put("JDBC_URL", url + ";ACCESS_MODE_DATA=r");
        bench.servers
                .hdfs()
                .put("/config/Customers.avsc", Files.readAllBytes(Path.of("examples/customers/data/Customers.avsc")));

        try (Race race = new Race(
                bench,
                Job.of(INPUT, "customers.avro", Customers::change),
                Bench.HEAP,
                Contender.pipeline(Contender.example("customers")),
                Contender.peer(CustomersByHand.class),
                Contender.peer(ByteCopy.class))) {
            List<List<Cost>> costs = race.run(CHANGES, 2);
            Report.faster("`customers`", "a Kafka Streams program", costs.get(0), costs.get(1), "µs", 1.5);
            Report.faster("`customers`", "a Kafka Streams byte copy", costs.get(0), costs.get(2), "µs", 0.7);
        }
    }

    private static Job.Input change(int number) {
        int id = (int) (number * 7919L % CUSTOMERS);
        String json =
                "{\"table\":\"CRM.CUSTOMERS\",\"op_type\":\"U\",\"op_ts\":\"2026-03-02 09:00:00.000000\",\"pos\":\"0000000000"
                        + (1_000_000_000 + number)
                        + "\",\"after\":{\"ID\":" + id + ",\"NAME\":\"Harbour Books " + id + "\",\"AGE\":" + number % 90
                        + ",\"PLACE\":\"Leeds\",\"CUST_STAT_CD\":\"Customer\"}}";
        return Job.Input.of(INPUT, id, json);
    }
}
