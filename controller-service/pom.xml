<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.highwater</groupId>
    <artifactId>highwater</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>controller-service</artifactId>
  <description>Decides and stores topics, ISRs and epochs</description>

  <dependencies>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>service-kit</artifactId>
    </dependency>
  </dependencies>
</project>
