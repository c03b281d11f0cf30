package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.scripts.Requests.BROKER_RESOURCE;
import static io.highwater.kafkatests.scripts.Requests.metadata;
import static io.highwater.kafkatests.scripts.Requests.produce;
import static org.apache.kafka.common.protocol.ApiKeys.ALTER_PARTITION_REASSIGNMENTS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.protocol.ApiKeys.INCREMENTAL_ALTER_CONFIGS;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_PARTITION_REASSIGNMENTS;
import static org.apache.kafka.common.protocol.Errors.INVALID_REPLICATION_FACTOR;
import static org.apache.kafka.common.protocol.Errors.INVALID_REPLICA_ASSIGNMENT;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.NO_REASSIGNMENT_IN_PROGRESS;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;

class ReassignmentsIT {
    private static final String RATE = "leader.replication.throttled.rate";
    private static final int SET = 0;
    private static final int DELETE = 1;

    @Script(ALTER_PARTITION_REASSIGNMENTS)
    void refusesEachPartitionByItself(Both both) {
        String topic = both.topic(2);
        both.ask(move("missing", 0, "[broker-1]"), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(move(topic, 2, "[broker-1]"), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(move(topic, 0, "[]"), INVALID_REPLICA_ASSIGNMENT);
        both.ask(move(topic, 0, "[broker-1, broker-1, broker-2]"), INVALID_REPLICA_ASSIGNMENT);
        both.ask(move(topic, 0, "[broker-1, broker-2, 99]"), INVALID_REPLICA_ASSIGNMENT);
        both.ask(move(topic, 0, "[broker-1, broker-2, -1]"), INVALID_REPLICA_ASSIGNMENT);
        both.ask(move(topic, 0, "null"), NO_REASSIGNMENT_IN_PROGRESS);
        both.ask(move(topic, 0, "[broker-1, broker-2, broker-3]"));
        both.ask(move(topic, 0, "null").with("topics: []"));
        if (both.highest()) {
            both.ask(
                    move(topic, 0, "[broker-1]").with("allowReplicationFactorChange: false"),
                    INVALID_REPLICATION_FACTOR);
        }

        both.ask(
                move(topic, 0, "null")
                        .with(
                                "topics: {of: %s, partitions: [{partitionIndex: 0, replicas: []},"
                                        + " {partitionIndex: 1, replicas: [broker-1, broker-3, broker-2]}]}",
                                topic),
                INVALID_REPLICA_ASSIGNMENT);
        both.await(metadata(topic).until("replicaNodes", "[broker-1, broker-3, broker-2]"));
    }

    @Script({ALTER_PARTITION_REASSIGNMENTS, LIST_PARTITION_REASSIGNMENTS})
    void listsAndCancelsAThrottledMove(Both both) {
        String topic = both.topic(1, "leader.replication.throttled.replicas=*", "min.insync.replicas=1");
        Request list = Request.of(LIST_PARTITION_REASSIGNMENTS, "topics: {of: %s, partitionIndexes: [0, 9]}", topic);
        both.ask(move(topic, 0, "[broker-1]"));
        both.await(metadata(topic).until("replicaNodes", "[broker-1]"));
        for (int batch = 0; batch < 4; batch++) {
            both.await(produce(topic, 0, "[" + "x".repeat(900_000) + "]"));
        }
        both.ask(throttle(SET, "1"));
        try {
            both.await(describeThrottle().until("value", 1));
            both.ask(move(topic, 0, "[broker-3, broker-2]"));
            assertThat(both.ask(list).all("addingReplicas")).containsExactly("[broker-2, broker-3]");
            both.ask(list.with("topics: null").only("topics", topic));
            both.ask(list.with("topics: {of: %s, partitionIndexes: 9}", topic));
            both.ask(list.with("topics: {of: missing, partitionIndexes: 0}"));

            both.ask(move(topic, 0, "null"));
            assertThat(both.ask(list).all("addingReplicas")).isEmpty();
            both.await(metadata(topic).until("replicaNodes", "[broker-1]"));
        } finally {
            both.ask(throttle(DELETE, null));
        }
        both.ask(move(topic, 0, "[broker-1, broker-2]"));
        both.await(metadata(topic).until("isrNodes", "[broker-1, broker-2]"));
    }

    @Script(INCREMENTAL_ALTER_CONFIGS)
    void refusesAThrottleThatIsNoRate(Both both) {
        both.ask(throttle(SET, "fast"), INVALID_REQUEST);
        both.ask(throttle(SET, "-1"), INVALID_REQUEST);
    }

    private static Request move(String topic, int partition, String replicas) {
        return Request.of(
                ALTER_PARTITION_REASSIGNMENTS,
                "timeoutMs: 30000, topics: {of: %s, partitions: {partitionIndex: %d, replicas: %s}}",
                topic,
                partition,
                replicas);
    }

    private static Request throttle(int operation, String value) {
        return Request.of(
                INCREMENTAL_ALTER_CONFIGS,
                "resources: {resourceType: %d, resourceName: broker-1,"
                        + " configs: {configOperation: %d, name: %s, value: %s}}",
                BROKER_RESOURCE,
                operation,
                RATE,
                value);
    }

    private static Request describeThrottle() {
        return Request.of(
                DESCRIBE_CONFIGS,
                "resources: {resourceType: %d, resourceName: broker-1, configurationKeys: %s}",
                BROKER_RESOURCE,
                RATE);
    }
}
