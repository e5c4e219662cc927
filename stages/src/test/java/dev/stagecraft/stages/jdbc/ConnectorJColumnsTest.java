package dev.stagecraft.stages.jdbc;

class ConnectorJColumnsTest extends MariaDbColumnsTest {
    @Override
    MariaDbServer.Driver driver() {
        return MariaDbServer.Driver.MYSQL;
    }
}
