spring:
  application:
    name: highwater-broker

server:
  tomcat:
    # A connection takes about 100 KB from its first byte on, before any secret is checked.
    max-connections: 512
    connection-timeout: 10s
    keep-alive-timeout: 60s

management:
  endpoint:
    health:
      group:
        readiness:
          include: readinessState,inSync
