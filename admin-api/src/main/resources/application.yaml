server:
  port: 8080
  tomcat:
    # Tomcat keeps buffers for each one that has begun a request. SlowClients makes room for new ones.
    max-connections: 1600
    # Reading an oversized body to its end lets the client see the refusal rather than a reset connection.
    max-swallow-size: 64MB

spring:
  application:
    name: admin-api
  autoconfigure:
    exclude:
      # ProblemValve reports what Spring MVC does not.
      - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
      # Nothing uses Bean Validation, which springdoc brings along, and it is slow to start.
      - org.springframework.boot.validation.autoconfigure.ValidationAutoConfiguration
  mvc:
    async:
      # Reads keep their own time limits.
      request-timeout: -1

springdoc:
  paths-to-match: /api/**
  default-produces-media-type: application/json
  override-with-generic-response: false
  api-docs:
    enabled: true
  swagger-ui:
    enabled: true
    disable-swagger-default-url: true
    try-it-out-enabled: true

management:
  endpoint:
    health:
      group:
        readiness:
          include: readinessState,metadata

logging:
  level:
    org.apache.kafka: warn
    # It repeats that a broker is away at every attempt. The controller says it once, and the answer names it.
    org.apache.kafka.clients.NetworkClient: error
