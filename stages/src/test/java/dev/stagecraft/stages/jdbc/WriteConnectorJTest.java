package dev.stagecraft.stages.jdbc;

class WriteConnectorJTest extends WriteMariaDbTest {
    @Override
    MariaDbServer.Driver driver() {
        return MariaDbServer.Driver.MYSQL;
    }
}
