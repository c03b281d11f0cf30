operations:
  getCluster:
    description: Also answers without a controller, from the last metadata.
    answer: The cluster's health, good or bad
    example:
      {clusterId: q1Sh-9_ISia_zwGINzRvyQ, healthy: true, activeController: 1, brokers: 3, brokersDown: 0, topics: 1,
       partitions: 6, underReplicatedPartitions: 0, underMinIsrPartitions: 0, offlinePartitions: 0}
  getBroker:
    description: From the controller's metadata. The broker itself is not asked.
    answer: The broker
    example: &broker
      {id: 1, state: ACTIVE, draining: false, epoch: 4, rack: null, listeners: {client: {host: 127.0.0.1, port: 9092}},
       management: {host: 127.0.0.1, port: 8081}, replicas: 6, leaders: 2}
    problems:
      404: {when: There is no such broker, code: BROKER_ID_NOT_REGISTERED,
            detail: "There is no broker 7. The registered brokers are [1, 2, 3]."}
  listBrokers:
    description: By id, from the controller's metadata. limit is at most 10,000.
    answer: A page of brokers
    example: {items: [*broker], nextAfter: "1", total: 3}
  getTraffic:
    description: >-
      The counters only rise while a broker's epoch stays the same. For a rate, divide the difference of two readings by
      that of their timeMillis. Replication does not count.
    answer: A row for each registered broker
    example:
      items: [{broker: 1, epoch: 4, timeMillis: 1767225600000, bytesIn: 5120, bytesOut: 1024, recordsIn: 50, recordsOut: 10}]
      complete: true
  backUpMetadata:
    description: Topics, settings, brokers and replica assignments as gzipped JSON. It holds no records.
  listEvents:
    description: The active controller keeps the newest 10,000. limit is at most that.
    answer: A page of events
    example:
      items:
        - {id: 57, timeMillis: 1767225600000, reason: BROKER_DOWN, broker: null, brokerState: null, topic: orders,
           partition: 0, leader: 1, leaderEpoch: 3, isr: [1, 2], detail: null}
      nextBefore: null

schemas:
  ClusterView:
    clusterId: As Kafka clients see it
    healthy: A controller answers, there are brokers, none is down, and every replica is in sync
    activeController: Its id; null while none answers
    brokers: How many are registered. Null, like the other counts, until a controller has answered once
    brokersDown: How many of them are fenced
    topics: How many topics there are
    partitions: How many partitions they have
    underReplicatedPartitions: How many have a replica out of sync
    underMinIsrPartitions: How many refuse acks=all writes
    offlinePartitions: How many have no leader
  BrokerView:
    id: Its node id
    state: FENCED while it is down
    draining: Whether it is kept free of new replicas
    epoch: Rises with every start
    rack: Null if it has none
    listeners: The addresses that it gives Kafka clients, by listener name
    management: Where its actuator is
    replicas: How many partitions it has a replica of
    leaders: How many of those it leads
  Endpoint:
    host: A name or an address
    port: The TCP port
  ClusterTraffic:
    items: By broker
    complete: False if a broker that is up did not answer
  BrokerTraffic:
    broker: Its id
    epoch: The counters start again at 0 when it changes
    timeMillis: When it read them, by its clock. Null, like the counters, if it did not answer
    bytesIn: Of batches accepted from producers
    bytesOut: Of batches sent to consumers
    recordsIn: Accepted from producers
    recordsOut: Sent to consumers
  Events:
    items: Newest first
    nextBefore: The next page's before; null if this page is not full
  Event:
    id: Rises with every event
    timeMillis: By the controller's clock
    reason: What happened, such as BROKER_DOWN or FOLLOWER_CAUGHT_UP
    broker: Of a broker's event
    brokerState: The state that the broker was left in
    topic: Of a topic's or a partition's event
    partition: Of a partition's event
    leader: The leader that resulted; also null for a partition that went offline
    leaderEpoch: The epoch that resulted
    isr: The ISR that resulted
    detail: For people, such as the new settings
