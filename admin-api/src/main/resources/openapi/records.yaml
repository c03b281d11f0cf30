operations:
  writeRecords:
    description: >-
      One invalid record refuses them all. Keys pick the same partition as in the Java client. A request is not a
      transaction.
    answer: Every record is written as acks asks
    example: {items: [{partition: 0, offset: 41}]}
    problems:
      404: &missing
           {when: There is no such topic or partition, code: UNKNOWN_TOPIC_OR_PARTITION,
            detail: "There is no topic 'orders'. GET /api/v1/topics lists them, and POST creates one."}
      413: {when: "The body or a record is too large, or there are too many records", code: MESSAGE_TOO_LARGE,
            detail: "The request has 10001 records, but the limit is 10000 (highwater.rest.max-records). Split it into
              several requests."}
      503: {when: "Brokers are missing. With items, some records may be written; without, none is",
            code: LEADER_NOT_AVAILABLE,
            detail: "Partition 0 of 'orders' has no leader. Nothing was written. Bring back brokers [1], and try again."}
  readRecords:
    description: >-
      Stops at the last stable offset, and skips aborted records and transactions' markers. Go on from the answer's
      nextOffset. A page may hold fewer records than limit although more follow.
    answer: A page of records
    example:
      items: [{offset: 41, timestamp: 1767225600000, key: order-1, value: 3 apples, headers: [{key: source, value: shop}]}]
      nextOffset: 42
    problems:
      400: {when: "The offset is outside the log, or a parameter is not valid", code: OFFSET_OUT_OF_RANGE,
            detail: "Offset 50 is outside partition 0 of 'orders'. Use an offset from 0 to 42."}
      404: *missing
      413: {when: A stored batch is too large to read, code: MESSAGE_TOO_LARGE,
            detail: "The broker's answer takes 41943212 bytes, but the limit is 33554432 (highwater.rest.body-memory). Use a
              Kafka client, or raise that and the heap."}
      422: {when: A record does not fit the encoding,
            detail: "The record at offset 41 has a value that is not UTF-8 text. Read it with ?encoding=base64."}
      503: {when: No replica can answer, code: LEADER_NOT_AVAILABLE,
            detail: "Cannot read partition 0 of 'orders': broker 1 does not answer. Check GET /api/v1/cluster, and try
              again."}
  deleteRecords:
    description: Cannot be undone. Later records keep their offsets. It is safe to repeat.
    answer: Every live replica starts there
    example: {lowWatermark: 1}
    problems:
      404: *missing
      503: {when: "The partition has no leader, or a replica did not confirm in time", code: LEADER_NOT_AVAILABLE,
            detail: "Nothing was deleted, because partition 0 of 'orders' has no leader. Check GET /api/v1/cluster."}

schemas:
  NewRecords:
    records: From 1 to 10,000
  NewRecord:
    key: In the keys' encoding. Default is none
    value: In the values' encoding. Null writes a tombstone
    partition: Default is the key's. A request's records without either share one
    headers: In order. A key may repeat
  NewHeader:
    key: Text
    value: Text, or base64 with that encoding. Default is none
  Position:
    partition: Where the record went
    offset: Null with acks=0
  RecordPage:
    items: By offset
    nextOffset: Where the next read goes on
  StoredRecord:
    offset: Its place in the partition
    timestamp: In milliseconds since 1970
    key: In the keys' encoding; null if it has none
    value: In the values' encoding; null for a tombstone
    headers: In order
  StoredHeader:
    key: Text
    value: Text, or base64 with that encoding; null if it has none
  LogStart:
    lowWatermark: Where the log now starts on every live replica
