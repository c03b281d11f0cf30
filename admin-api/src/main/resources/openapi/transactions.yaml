operations:
  listTransactions:
    description: >-
      Joins what the coordinators know with what holds back each partition's last stable offset, and so also finds
      transactions that hang. limit is at most 1,000.
    answer: A page of transactions
    example:
      items:
        - {transactionalId: payments-1, producerId: 7, producerEpoch: 12, state: ONGOING, coordinator: 2,
           sinceMillis: 1767225590000, timeoutMillis: 60000, partitionCount: 1,
           partitions: [{topic: orders, partition: 0, firstOffset: 40, holdsLso: true, lastStableOffset: 40,
                         highWatermark: 42}]}
      nextAfter: null
      total: 1
      complete: true
  abortTransaction:
    description: >-
      With transactionalId, fences the producer and aborts everywhere what it has open at that moment. With topic,
      partition and firstOffset, aborts a HANGING transaction in that log. Cannot be undone. The example needs a producer
      with an open transaction.
    problems:
      404: {when: There is no such open transaction, code: TRANSACTIONAL_ID_NOT_FOUND,
            detail: "There is no open transaction with the transactional id 'payments-1'. GET /api/v1/transactions lists
              them."}
      409: {when: "The transaction is already committed, does not hang, or changed meanwhile", code: CONCURRENT_TRANSACTIONS,
            detail: "Nothing was aborted, because the transaction changed meanwhile. Look at GET /api/v1/transactions
              again."}
      503: {when: "A broker did not answer, or the abort was not confirmed in time", code: COORDINATOR_NOT_AVAILABLE,
            detail: "Nothing was aborted, because a broker that may know the transaction did not answer. Check GET
              /api/v1/cluster, and try again."}

schemas:
  TransactionPage:
    items: Those of unknown age, and then the oldest first
    nextAfter: The next page's after; null on the last page
    total: How many match, on all pages together
    complete: False if a coordinator or a partition's leader did not answer, so that something may be missing
  TransactionView:
    transactionalId: Null if no coordinator that answers knows the transaction
    producerId: The id that its records carry
    producerEpoch: The epoch that its records carry
    state: >-
      PREPARE_COMMIT and PREPARE_ABORT are decided, and wait for a marker. HANGING is open in a log, and no coordinator
      will end it. UNKNOWN may belong to a coordinator that did not answer
    coordinator: A broker's id
    sinceMillis: When it began, by its coordinator's clock
    timeoutMillis: Its coordinator aborts it at this age
    partitionCount: How many of its partitions lack their marker
    partitions: Up to 100 of those, first the ones that it holds back
  TransactionPartition:
    topic: The topic's name
    partition: The partition's number
    firstOffset: Its first record there. Null, like the other offsets, if it has none there yet or no leader answers
    holdsLso: Whether readers of this partition wait for this very transaction
    lastStableOffset: Where read_committed readers stop
    highWatermark: The end of what is committed
  Abort:
    transactionalId: Alone, to abort through the coordinator
    topic: Of a HANGING transaction, with partition and firstOffset
    partition: The partition's number
    firstOffset: As GET /transactions shows it
