<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.highwater</groupId>
    <artifactId>highwater</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>testkit-bundle</artifactId>
  <description>The test kit with the three services inside, for projects that have no checkout</description>

  <dependencies>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>testkit</artifactId>
    </dependency>
    <!-- All the rest is provided, so that none of it reaches a user's class path. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-test</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-context</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>controller-service</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>broker-service</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.highwater</groupId>
      <artifactId>admin-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Lays out what io.highwater.testkit.Bundle reads. One lib directory holds each library once. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="bundle" value="${project.build.outputDirectory}/META-INF/highwater"/>
                <macrodef name="service">
                  <attribute name="module"/>
                  <sequential>
                    <copy file="../@{module}/target/@{module}.jar" todir="${bundle}/lib"/>
                    <unzip src="../@{module}/target/@{module}-exec.jar" dest="${bundle}/lib">
                      <patternset includes="BOOT-INF/lib/*.jar"/>
                      <flattenmapper/>
                    </unzip>
                    <unzip src="../@{module}/target/@{module}-exec.jar" dest="${bundle}/@{module}">
                      <patternset includes="BOOT-INF/classpath.idx,META-INF/MANIFEST.MF"/>
                      <flattenmapper/>
                    </unzip>
                  </sequential>
                </macrodef>
                <delete dir="${bundle}"/>
                <copy todir="${bundle}/jvm">
                  <fileset dir="../config/jvm"/>
                </copy>
                <service module="controller-service"/>
                <service module="broker-service"/>
                <service module="admin-api"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Jars are compressed already. Doing it again would slow every build, and every cluster's start. -->
          <archive>
            <compress>false</compress>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <build.maven>${maven.home}/bin/mvn</build.maven>
            <build.repository>${settings.localRepository}</build.repository>
            <build.version>${project.version}</build.version>
            <junit.jupiter.execution.timeout.default>10m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
