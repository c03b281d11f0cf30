<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.highwater</groupId>
    <artifactId>highwater</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>storage</artifactId>
  <description>The journal, segments, indexes, epoch history and producer state</description>

  <dependencies>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>metadata</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
  </dependencies>
</project>
