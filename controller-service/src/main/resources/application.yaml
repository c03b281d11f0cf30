spring:
  application:
    name: controller

server:
  # 8180 plus a node id of one digit.
  port: 818${highwater.node-id:1}
  http2:
    enabled: true
  tomcat:
    # A connection takes about 100 KB from its first byte on, before any secret is checked.
    max-connections: 512
    connection-timeout: 10s
    keep-alive-timeout: 60s
    threads:
      # Each change answers every node's poll at once, and that should not wait for new threads.
      min-spare: 10

management:
  endpoint:
    health:
      group:
        readiness:
          include: readinessState,quorum

logging:
  level:
    org.apache.ratis: warn
    # These repeat a peer's absence several times a second. The transport says it once.
    org.apache.ratis.server.leader.LogAppender: error
    org.flywaydb: warn
    # It warns at every start that H2 is newer than the one it was tested with.
    org.flywaydb.core.internal.database.base.Database: error
