package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.differential.Difference.LATE_COMMIT;
import static io.highwater.kafkatests.scripts.Requests.commit;
import static io.highwater.kafkatests.scripts.Requests.fetch;
import static io.highwater.kafkatests.scripts.Requests.fetchOffsets;
import static io.highwater.kafkatests.scripts.Requests.forGroup;
import static io.highwater.kafkatests.scripts.Requests.listOffset;
import static io.highwater.kafkatests.scripts.Requests.newGroup;
import static io.highwater.kafkatests.scripts.Requests.produce;
import static org.apache.kafka.common.protocol.ApiKeys.ADD_OFFSETS_TO_TXN;
import static org.apache.kafka.common.protocol.ApiKeys.ADD_PARTITIONS_TO_TXN;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_PRODUCERS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_TRANSACTIONS;
import static org.apache.kafka.common.protocol.ApiKeys.END_TXN;
import static org.apache.kafka.common.protocol.ApiKeys.INIT_PRODUCER_ID;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_TRANSACTIONS;
import static org.apache.kafka.common.protocol.ApiKeys.TXN_OFFSET_COMMIT;
import static org.apache.kafka.common.protocol.ApiKeys.WRITE_TXN_MARKERS;
import static org.apache.kafka.common.protocol.Errors.GROUP_ID_NOT_FOUND;
import static org.apache.kafka.common.protocol.Errors.ILLEGAL_GENERATION;
import static org.apache.kafka.common.protocol.Errors.INVALID_PRODUCER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.INVALID_PRODUCER_ID_MAPPING;
import static org.apache.kafka.common.protocol.Errors.INVALID_REGULAR_EXPRESSION;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.INVALID_TRANSACTION_TIMEOUT;
import static org.apache.kafka.common.protocol.Errors.INVALID_TXN_STATE;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.apache.kafka.common.protocol.Errors.NOT_COORDINATOR;
import static org.apache.kafka.common.protocol.Errors.NOT_LEADER_OR_FOLLOWER;
import static org.apache.kafka.common.protocol.Errors.OFFSET_METADATA_TOO_LARGE;
import static org.apache.kafka.common.protocol.Errors.OPERATION_NOT_ATTEMPTED;
import static org.apache.kafka.common.protocol.Errors.OUT_OF_ORDER_SEQUENCE_NUMBER;
import static org.apache.kafka.common.protocol.Errors.PRODUCER_FENCED;
import static org.apache.kafka.common.protocol.Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
import static org.apache.kafka.common.protocol.Errors.TRANSACTIONAL_ID_NOT_FOUND;
import static org.apache.kafka.common.protocol.Errors.TRANSACTION_ABORTABLE;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_ID;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;
import static org.apache.kafka.common.protocol.Errors.UNSTABLE_OFFSET_COMMIT;
import static org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType.TRANSACTION;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;
import java.util.List;
import org.apache.kafka.common.protocol.ApiKeys;

/** The lowest versions speak the older transaction protocol, and the highest the newer. */
class TransactionScriptsIT {
    private static final String COMMITTED = "isolationLevel: 1";

    @Script({INIT_PRODUCER_ID, END_TXN, DESCRIBE_TRANSACTIONS})
    void commitsAndAborts(Both both) {
        Producer producer = new Producer(both, 60_000);
        String topic = producer.topic;
        both.ask(producer.describe());
        both.ask(producer.end(true), INVALID_TXN_STATE);

        producer.begin(0, "kept");
        both.ask(producer.describe());
        both.ask(fetch(topic, 0, 0).with(COMMITTED));
        both.ask(listOffset(topic, 0, -1).with(COMMITTED).version(both.either(2, 11)));
        producer.finish(true);
        both.ask(producer.end(true));
        both.ask(producer.end(false), INVALID_TXN_STATE);

        producer.epoch += both.either(0, 1);
        producer.begin(both.either(1, 0), "dropped");
        producer.finish(false);
        both.ask(producer.end(false));
        both.await(fetch(topic, 0, 0).with(COMMITTED).until("lastStableOffset", 4));
        both.ask(fetch(topic, 0, 0));
        if (both.highest()) {
            producer.epoch++;
            both.ask(producer.end(true), INVALID_TXN_STATE);
            producer.finish(false);
        }
    }

    @Script({INIT_PRODUCER_ID, ADD_PARTITIONS_TO_TXN, END_TXN})
    void aNewProducerFencesTheOld(Both both) {
        Producer producer = new Producer(both, 60_000);
        producer.begin(0, "zombie");

        both.await(producer.init(60_000));

        both.ask(producer.write(0, 1, "late"), INVALID_PRODUCER_EPOCH);
        both.ask(producer.write(1, 0, "late"), INVALID_PRODUCER_EPOCH);
        both.ask(producer.add(0), both.either(INVALID_PRODUCER_EPOCH, PRODUCER_FENCED));
        both.ask(producer.end(true), both.either(INVALID_PRODUCER_EPOCH, PRODUCER_FENCED));
        both.ask(producer.renew().version(both.either(3, 5)), both.either(INVALID_PRODUCER_EPOCH, PRODUCER_FENCED));
        both.await(fetch(producer.topic, 0, 0).with(COMMITTED).until("lastStableOffset", 2));
        producer.epoch = 2;
        both.ask(producer.renew().version(5));
        both.ask(producer.renew().version(5));
    }

    @Script(END_TXN)
    void aTransactionTimesOut(Both both) {
        Producer producer = new Producer(both, 1_000);
        producer.begin(0, "slow");

        both.await(producer.describe().until("transactionState", "CompleteAbort"));

        both.ask(producer.write(0, 1, "late"), INVALID_PRODUCER_EPOCH);
        Request commit = producer.end(true);
        both.ask(
                both.either(commit, commit.differing(LATE_COMMIT)),
                both.either(INVALID_PRODUCER_EPOCH, INVALID_TXN_STATE));
        both.ask(producer.end(false), both.either(INVALID_PRODUCER_EPOCH, NONE));
        both.ask(producer.renew().version(5));
    }

    @Script({INIT_PRODUCER_ID, ADD_PARTITIONS_TO_TXN, END_TXN, DESCRIBE_TRANSACTIONS})
    void refusesBadRequests(Both both) {
        Producer producer = new Producer(both, 60_000);
        both.ask(producer.init(0), INVALID_TRANSACTION_TIMEOUT);
        both.ask(producer.init(900_001), INVALID_TRANSACTION_TIMEOUT);
        both.ask(producer.init(60_000).misrouted(), NOT_COORDINATOR);
        both.ask(producer.add(0).misrouted(), NOT_COORDINATOR);
        both.ask(producer.end(true).misrouted(), NOT_COORDINATOR);
        both.ask(producer.describe().misrouted(), NOT_COORDINATOR);
        both.ask(producer.end(true).with("transactionalId: ''"), INVALID_REQUEST);
        both.ask(producer.end(true).with("producerId: 123456789"), INVALID_PRODUCER_ID_MAPPING);
        both.ask(producer.add(0, 9), OPERATION_NOT_ATTEMPTED, UNKNOWN_TOPIC_OR_PARTITION);
        String unknown = both.name("unknown");
        both.await(
                Request.of(DESCRIBE_TRANSACTIONS, "transactionalIds: %s", unknown)
                        .toCoordinator(TRANSACTION, unknown),
                TRANSACTIONAL_ID_NOT_FOUND);

        both.ask(
                producer.write(0, 0, "unadded").version(both.either(3, 11)),
                both.either(INVALID_TXN_STATE, TRANSACTION_ABORTABLE));
        both.ask(producer.write(0, 0, "unnamed").with("transactionalId: null"), TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
        producer.begin(0, "open");
        String outside = "{values: [x], producerId: %s, producerEpoch: 0, sequence: 1}".formatted(producer.producerId);
        both.ask(ProduceIT.refused(both, produce(producer.topic, 0, outside)), INVALID_TXN_STATE);
        both.ask(ProduceIT.refused(both, producer.write(0, 5, "gap")), OUT_OF_ORDER_SEQUENCE_NUMBER);
    }

    @Script({ADD_OFFSETS_TO_TXN, TXN_OFFSET_COMMIT})
    void offsetsArePendingUntilTheCommit(Both both) {
        Producer producer = new Producer(both, 60_000);
        String topic = producer.topic;
        String group = newGroup(both);
        Request stable =
                fetchOffsets(group, topic, 0, 1).with("requireStable: true").version(both.either(7, 10));
        Request addOffsets = producer.request(ADD_OFFSETS_TO_TXN, "groupId: " + group);
        Request stage = producer.stage(group, topic, "partitionIndex: 0, committedOffset: 7");
        both.ask(stage.version(both.either(0, 4)), both.either(INVALID_TXN_STATE, TRANSACTION_ABORTABLE));
        both.ask(addOffsets.with("producerEpoch: 9"), both.either(INVALID_PRODUCER_EPOCH, PRODUCER_FENCED));

        both.ask(addOffsets);
        Request asMember = stage.with("memberId: stranger, generationIdOrMemberEpoch: 1");
        both.ask(asMember.version(both.either(3, 6)), both.either(ILLEGAL_GENERATION, GROUP_ID_NOT_FOUND));
        both.ask(stage.with("producerEpoch: 9"), INVALID_PRODUCER_EPOCH);
        both.ask(stage.misrouted(), NOT_COORDINATOR);
        both.ask(
                producer.stage(group, "missing", "partitionIndex: 0"),
                both.either(UNKNOWN_TOPIC_OR_PARTITION, UNKNOWN_TOPIC_ID));
        both.ask(producer.stage(group, topic, "committedMetadata: " + "x".repeat(4097)), OFFSET_METADATA_TOO_LARGE);
        both.ask(stage);
        both.ask(stable, UNSTABLE_OFFSET_COMMIT);
        both.ask(fetchOffsets(group, topic, 0));
        both.ask(producer.stage(group, topic, "partitionIndex: 1, committedOffset: 8"));
        both.ask(commit(group, topic, 1, 3));

        producer.finish(true);
        both.await(stable.until("committedOffset", 7));
    }

    @Script({DESCRIBE_PRODUCERS, LIST_TRANSACTIONS, WRITE_TXN_MARKERS})
    void anOperatorFindsAndAbortsATransaction(Both both) {
        Producer producer = new Producer(both, 60_000);
        String topic = producer.topic;
        producer.begin(0, "stuck");
        Request list = Request.of(LIST_TRANSACTIONS, "producerIdFilters: %s", producer.producerId)
                .toCoordinator(TRANSACTION, producer.id);
        both.await(list);
        both.ask(list.with("stateFilters: [Ongoing, Asleep]"));
        both.ask(list.with("stateFilters: [Empty, Dead]"));
        if (both.highest()) {
            both.ask(list.with("durationFilter: 3600000"));
            both.ask(list.with("transactionalIdPattern: 'transactional[0-9]+'"));
            both.ask(list.with("transactionalIdPattern: transactional"));
            both.ask(list.with("transactionalIdPattern: '('"), INVALID_REGULAR_EXPRESSION);
        }
        Request producers = Request.of(DESCRIBE_PRODUCERS, "topics: {name: %s, partitionIndexes: [0, 1]}", topic);
        both.ask(producers);
        both.await(producers.misrouted());
        both.ask(producers.with("topics: {name: missing, partitionIndexes: 0}"), UNKNOWN_TOPIC_OR_PARTITION);

        String marker = "markers: {producerId: %s, producerEpoch: 0, topics: {name: %s, partitionIndexes: %d}}";
        both.ask(Request.of(WRITE_TXN_MARKERS, marker, producer.producerId, topic, 9), UNKNOWN_TOPIC_OR_PARTITION);
        Request abort = Request.of(WRITE_TXN_MARKERS, marker, producer.producerId, topic, 0);
        both.ask(abort.misrouted(), NOT_LEADER_OR_FOLLOWER);
        both.ask(abort);
        both.await(fetch(topic, 0, 0).with(COMMITTED).until("lastStableOffset", 2));
    }

    /** A producer that is initialised, with a topic of two partitions. */
    private static final class Producer {
        final Both both;
        final String topic;
        final String id;
        final String producerId;
        int epoch;

        Producer(Both both, int timeoutMillis) {
            this.both = both;
            topic = both.topic(2);
            id = both.name("transactional");
            producerId = both.await(init(timeoutMillis)).get("producerId");
        }

        /** Begins a transaction with a write to partition 0. */
        void begin(int sequence, String value) {
            if (!both.highest()) {
                both.ask(add(0));
            }
            both.ask(write(0, sequence, value));
        }

        /** Ends the transaction and waits for its markers, which Kafka's next answer would depend on. */
        void finish(boolean commit) {
            both.ask(end(commit));
            both.await(describe().until("transactionState", commit ? "CompleteCommit" : "CompleteAbort"));
        }

        Request init(int timeoutMillis) {
            return Request.of(INIT_PRODUCER_ID, "transactionalId: %s, transactionTimeoutMs: %d", id, timeoutMillis)
                    .toCoordinator(TRANSACTION, id);
        }

        Request renew() {
            return request(INIT_PRODUCER_ID, "transactionTimeoutMs: 60000");
        }

        Request add(Integer... partitions) {
            return Request.of(
                            ADD_PARTITIONS_TO_TXN,
                            "v3AndBelowTransactionalId: %s, v3AndBelowProducerId: %s, v3AndBelowProducerEpoch: %d,"
                                    + " v3AndBelowTopics: {name: %s, partitions: %s}",
                            id,
                            producerId,
                            epoch,
                            topic,
                            List.of(partitions))
                    .toCoordinator(TRANSACTION, id);
        }

        Request write(int partition, int sequence, String value) {
            String batch = "{values: [%s], transactional: true, producerId: %s, producerEpoch: %d, sequence: %d}";
            return produce(topic, partition, batch.formatted(value, producerId, epoch, sequence))
                    .with("transactionalId: %s", id);
        }

        Request stage(String group, String topic, String partition) {
            return forGroup(TXN_OFFSET_COMMIT, group, "topics: {of: %s, partitions: {%s}}", topic, partition)
                    .with(identity());
        }

        Request end(boolean commit) {
            return request(END_TXN, "committed: " + commit);
        }

        Request describe() {
            return Request.of(DESCRIBE_TRANSACTIONS, "transactionalIds: %s", id).toCoordinator(TRANSACTION, id);
        }

        Request request(ApiKeys api, String fields) {
            return Request.of(api, fields).with(identity()).toCoordinator(TRANSACTION, id);
        }

        private String identity() {
            return "transactionalId: %s, producerId: %s, producerEpoch: %d".formatted(id, producerId, epoch);
        }
    }
}
