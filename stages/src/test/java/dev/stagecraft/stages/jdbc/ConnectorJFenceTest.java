package dev.stagecraft.stages.jdbc;

class ConnectorJFenceTest extends MariaDbFenceTest {
    @Override
    MariaDbServer.Driver driver() {
        return MariaDbServer.Driver.MYSQL;
    }
}
