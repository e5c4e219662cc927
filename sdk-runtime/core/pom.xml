<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stagecraft</groupId>
    <artifactId>stagecraft-sdk-runtime</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>stagecraft-core</artifactId>
  <description>Plugin loading, planning, calling stages, and the in-process host.</description>

  <dependencies>
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-expressions</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-sdk-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-processor</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.failsafe</groupId>
      <artifactId>failsafe</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.stagecraft</groupId>
              <artifactId>stagecraft-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
