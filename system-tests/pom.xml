<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.highwater</groupId>
    <artifactId>highwater</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>system-tests</artifactId>
  <description>Tests of the whole product</description>

  <properties>
    <excluded.clients>clients</excluded.clients>
    <excluded.compose>compose</excluded.compose>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>metadata</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>storage</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>service-kit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>controller-service</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>broker-service</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>admin-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit6</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <!-- This module is built after every service, so here their class-data archives can be made. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution>
            <id>archive-classes</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-cp</argument>
                <argument>${project.basedir}/../testkit/target/testkit.jar</argument>
                <argument>io.highwater.testkit.ClusterCommand</argument>
                <argument>build</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Classes named *IT need the runnable jars, so they run in verify; those named *Test run in test. -->
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <excludedGroups>${excluded.clients},${excluded.compose}</excludedGroups>
          <argLine>-Xmx1g -XX:+UseSerialGC</argLine>
          <systemPropertyVariables>
            <junit.jupiter.execution.timeout.default>5m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the tests that drive kcat and the Python and Node.js clients, which .ci/install-clients installs. -->
    <profile>
      <id>clients</id>
      <properties>
        <excluded.clients>nothing</excluded.clients>
      </properties>
    </profile>
    <!-- Adds the tests of docker-compose.yml. They need Linux and docker-compose on the PATH, but no Docker engine. -->
    <profile>
      <id>compose</id>
      <properties>
        <excluded.compose>nothing</excluded.compose>
      </properties>
    </profile>
  </profiles>
</project>
