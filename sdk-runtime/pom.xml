<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stagecraft</groupId>
    <artifactId>stagecraft</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>stagecraft-sdk-runtime</artifactId>
  <description>What checks, hosts and tests stages.</description>
  <packaging>pom</packaging>

  <modules>
    <module>processor</module>
    <module>sandbox</module>
    <module>formats</module>
    <module>expressions</module>
    <module>sql</module>
    <module>core</module>
    <module>testkit</module>
    <module>connections</module>
    <module>kafka-streams</module>
    <module>flink</module>
    <module>connect</module>
    <!-- After those two, whose API its tests compare with the baseline's. -->
    <module>cli</module>
    <module>conformance</module>
    <module>feeds</module>
    <module>benchmarks</module>
  </modules>
</project>
