package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.differential.Both.settings;
import static io.highwater.kafkatests.differential.Difference.DEFAULT_MIN_ISR;
import static io.highwater.kafkatests.scripts.Requests.listOffset;
import static io.highwater.kafkatests.scripts.Requests.metadata;
import static org.apache.kafka.common.protocol.ApiKeys.CREATE_PARTITIONS;
import static org.apache.kafka.common.protocol.ApiKeys.CREATE_TOPICS;
import static org.apache.kafka.common.protocol.ApiKeys.DELETE_TOPICS;
import static org.apache.kafka.common.protocol.Errors.INVALID_CONFIG;
import static org.apache.kafka.common.protocol.Errors.INVALID_PARTITIONS;
import static org.apache.kafka.common.protocol.Errors.INVALID_REPLICATION_FACTOR;
import static org.apache.kafka.common.protocol.Errors.INVALID_REPLICA_ASSIGNMENT;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.INVALID_TOPIC_EXCEPTION;
import static org.apache.kafka.common.protocol.Errors.POLICY_VIOLATION;
import static org.apache.kafka.common.protocol.Errors.TOPIC_ALREADY_EXISTS;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_ID;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;
import java.util.List;

class TopicsIT {
    private static final String PLACED = "numPartitions: -1, replicationFactor: -1, assignments: %s";

    @Script(CREATE_TOPICS)
    void createsTopics(Both both) {
        String topic = both.name("topic");
        Request create =
                create(topic, "numPartitions: 4, replicationFactor: 2, configs: " + settings("retention.ms=5"));
        both.ask(accepted(both, create.with("validateOnly: true")));
        both.ask(accepted(both, create));
        both.ask(create, TOPIC_ALREADY_EXISTS);
        both.ask(accepted(both, create(both.name("topic"), "numPartitions: -1, replicationFactor: -1")));

        String placed = both.name("topic");
        both.ask(accepted(
                both, create(placed, PLACED.formatted("{partitionIndex: 0, brokerIds: [broker-3, broker-1]}"))));
        both.await(metadata(placed));
    }

    @Script(CREATE_TOPICS)
    void refusesBadTopics(Both both) {
        String topic = both.name("topic");
        for (String name : List.of("no spaces", "", "..", "x".repeat(250))) {
            both.ask(create(name, ""), INVALID_TOPIC_EXCEPTION);
        }
        both.ask(create(topic, "numPartitions: 0"), INVALID_PARTITIONS);
        both.ask(create(topic, "numPartitions: 1000000"), POLICY_VIOLATION);
        both.ask(create(topic, "replicationFactor: 0"), INVALID_REPLICATION_FACTOR);
        both.ask(create(topic, "replicationFactor: 4"), INVALID_REPLICATION_FACTOR);
        for (String setting : List.of(
                "no.such.setting=1", "retention.ms=soon", "retention.ms", "segment.bytes=1", "cleanup.policy=keep")) {
            both.ask(create(topic, "configs: " + settings(setting)), INVALID_CONFIG);
        }
        both.ask(create(topic, "assignments: {brokerIds: broker-1}"), INVALID_REQUEST);
        for (String assignments : List.of(
                "{partitionIndex: 1, brokerIds: broker-1}",
                "{brokerIds: []}",
                "{brokerIds: [broker-1, broker-9]}",
                "{brokerIds: [broker-1, broker-1]}",
                "[{brokerIds: broker-1}, {partitionIndex: 1, brokerIds: [broker-1, broker-2]}]")) {
            both.ask(create(topic, PLACED.formatted(assignments)), INVALID_REPLICA_ASSIGNMENT);
        }
        both.ask(Request.of(CREATE_TOPICS, "topics: [{name: %s}, {name: %1$s}]", topic), INVALID_REQUEST);
        both.ask(metadata(topic), UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Script(DELETE_TOPICS)
    void deletesTopics(Both both) {
        String topic = both.topic(1);
        Request delete = Request.of(DELETE_TOPICS, "timeoutMs: 30000, topicNames: %s, topics: {name: %1$s}", topic);
        both.ask(delete.with("topicNames: [%s, %1$s], topics: [{name: %1$s}, {name: %1$s}]", topic), INVALID_REQUEST);
        both.ask(delete);
        both.await(metadata(topic), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(delete, UNKNOWN_TOPIC_OR_PARTITION);
        if (both.highest()) {
            String other = both.topic(1);
            both.ask(delete.with("topics: {of: %s}", other), INVALID_REQUEST);
            both.ask(delete.with("topics: {}"), INVALID_REQUEST);
            both.ask(delete.with("topics: {topicId: %s}", other));
            both.ask(delete.with("topics: {topicId: %s}", other), UNKNOWN_TOPIC_ID);
        }
    }

    @Script(CREATE_PARTITIONS)
    void addsPartitions(Both both) {
        String topic = both.topic(1);
        both.ask(grow(topic, 9, "null").with("validateOnly: true"));
        both.ask(grow(topic, 2, "{brokerIds: [broker-2, broker-3, broker-1]}"));
        both.await(metadata(topic).until("partitionIndex", 1));
        both.await(listOffset(topic, 1, -1).to(2));

        both.ask(grow(topic, 3, "null"));
        both.ask(grow(topic, 3, "null"), INVALID_PARTITIONS);
    }

    @Script(CREATE_PARTITIONS)
    void refusesBadPartitions(Both both) {
        String topic = both.topic(2);
        both.ask(grow(topic, 1, "null"), INVALID_PARTITIONS);
        both.ask(grow(topic, -1, "null"), INVALID_PARTITIONS);
        both.ask(grow("missing", 3, "null"), UNKNOWN_TOPIC_OR_PARTITION);
        for (String assignments : List.of(
                "[]",
                "{brokerIds: broker-1}",
                "{brokerIds: [broker-1, broker-2, broker-9]}",
                "{brokerIds: [broker-1, broker-2, broker-2]}")) {
            both.ask(grow(topic, 3, assignments), INVALID_REPLICA_ASSIGNMENT);
        }
        both.ask(
                grow(topic, 3, "null").with("topics: [{of: %s, count: 3}, {of: %1$s, count: 4}]", topic),
                INVALID_REQUEST);
        both.ask(metadata(topic));
    }

    /** New versions answer with the topic's settings. */
    private static Request accepted(Both both, Request create) {
        return both.highest() ? create.differing(DEFAULT_MIN_ISR) : create;
    }

    private static Request create(String topic, String fields) {
        return Request.of(
                CREATE_TOPICS, "topics: {name: '%s', numPartitions: 1, replicationFactor: 3, %s}", topic, fields);
    }

    private static Request grow(String topic, int count, String assignments) {
        return Request.of(
                CREATE_PARTITIONS,
                "timeoutMs: 30000, topics: {of: %s, count: %d, assignments: %s}",
                topic,
                count,
                assignments);
    }
}
