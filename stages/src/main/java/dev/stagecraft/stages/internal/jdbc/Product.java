package dev.stagecraft.stages.internal.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** The kinds of database whose columns need care of their own. */
public enum Product {
    H2,
    POSTGRESQL,
    /** Also MariaDB. */
    MYSQL,
    ORACLE,
    OTHER;

    static Product of(DatabaseMetaData database) throws SQLException {
        return switch (database.getDatabaseProductName()) {
            case "H2" -> H2;
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "Oracle" -> ORACLE;
            default -> OTHER;
        };
    }
}
