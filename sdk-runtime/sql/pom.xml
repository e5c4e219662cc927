<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stagecraft</groupId>
    <artifactId>stagecraft-sdk-runtime</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>stagecraft-sql</artifactId>
  <description>Turns a SQL query into steps of the built-in stages.</description>

  <dependencies>
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-expressions</artifactId>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4-runtime</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.antlr</groupId>
        <artifactId>antlr4-maven-plugin</artifactId>
        <version>${antlr.version}</version>
        <configuration>
          <libDirectory>${project.basedir}/../expressions/src/main/antlr4/dev/stagecraft/internal/expressions/syntax</libDirectory>
          <listener>false</listener>
          <treatWarningsAsErrors>true</treatWarningsAsErrors>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>antlr4</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
