<configuration>
  <!-- Kafka's programs run with this file too, and their standard output is their result. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Off in the tests' own JVM, where the embedded brokers would report each bad request that a script sends. -->
  <root level="${kafka.log.level:-OFF}">
    <appender-ref ref="console"/>
  </root>
</configuration>
