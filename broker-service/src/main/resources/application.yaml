spring:
  application:
    name: highwater-broker

management:
  endpoint:
    health:
      group:
        readiness:
          include: readinessState,inSync
