package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.scripts.Requests.deleteRecords;
import static io.highwater.kafkatests.scripts.Requests.fetch;
import static io.highwater.kafkatests.scripts.Requests.listOffset;
import static io.highwater.kafkatests.scripts.Requests.produce;
import static org.apache.kafka.common.protocol.ApiKeys.DELETE_RECORDS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_LOG_DIRS;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_OFFSETS;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_FOR_LEADER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.apache.kafka.common.protocol.Errors.NOT_LEADER_OR_FOLLOWER;
import static org.apache.kafka.common.protocol.Errors.OFFSET_OUT_OF_RANGE;
import static org.apache.kafka.common.protocol.Errors.POLICY_VIOLATION;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_LEADER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;
import static org.apache.kafka.common.protocol.Errors.UNSUPPORTED_VERSION;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;

class LogsIT {

    @Script(LIST_OFFSETS)
    void findsOffsetsByTime(Both both) {
        String topic = both.topic(2, "retention.ms=-1");
        both.ask(produce(topic, 0, "{values: [a, b], times: [100, 200]}"));
        both.ask(produce(topic, 0, "{values: [c, d, e, f], times: [150, 900, 900, 300], codec: lz4}"));

        for (int partition = 0; partition < 2; partition++) {
            for (long time : new long[] {-2, -1, 0, 150, 201, 901}) {
                both.ask(listOffset(topic, partition, time));
            }
            for (long special = -3; special >= -6; special--) {
                both.ask(listOffset(topic, partition, special), both.either(UNSUPPORTED_VERSION, NONE));
            }
        }
        both.ask(listOffset(topic, 0, -1).with("isolationLevel: 1"));
    }

    @Script(LIST_OFFSETS)
    void refusesBadLookups(Both both) {
        String topic = both.topic(1);
        Request latest = listOffset(topic, 0, -1);
        both.ask(listOffset(topic, 0, -7), UNSUPPORTED_VERSION);
        both.ask(listOffset(topic, 1, -1), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(listOffset("missing", 0, -1), UNKNOWN_TOPIC_OR_PARTITION);
        both.await(latest.to(2), NOT_LEADER_OR_FOLLOWER);
        both.ask(
                latest.with("topics: {of: %s, partitions: [{timestamp: -1}, {timestamp: -2}]}", topic),
                INVALID_REQUEST);
        both.ask(
                latest.with("topics: {of: %s, partitions: {currentLeaderEpoch: 9}}", topic),
                both.either(NONE, UNKNOWN_LEADER_EPOCH));
    }

    @Script(OFFSET_FOR_LEADER_EPOCH)
    void findsTheEndOfAnEpoch(Both both) {
        String topic = both.topic(2);
        both.ask(produce(topic, 0, "[a, b]"));

        both.ask(endOfEpoch(topic, "leaderEpoch: 0"));
        both.ask(endOfEpoch(topic, "leaderEpoch: 1"));
        both.ask(endOfEpoch(topic, "leaderEpoch: -1"));
        both.ask(endOfEpoch(topic, "partition: 1"));
        both.ask(endOfEpoch(topic, "currentLeaderEpoch: 9"), UNKNOWN_LEADER_EPOCH);
        both.ask(endOfEpoch(topic, "partition: 2"), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(endOfEpoch("missing", "partition: 0"), UNKNOWN_TOPIC_OR_PARTITION);
        both.await(endOfEpoch(topic, "partition: 0").to(2), NOT_LEADER_OR_FOLLOWER);
    }

    @Script(DELETE_RECORDS)
    void movesTheLogStart(Both both) {
        String topic = both.topic(1, "retention.ms=-1");
        both.ask(produce(topic, 0, "{values: [a, b], times: [100, 200]}"));
        both.ask(produce(topic, 0, "{values: [c, d], times: [300, 400]}"));

        both.ask(deleteRecords(topic, 0, 3));
        both.ask(fetch(topic, 0, 2), OFFSET_OUT_OF_RANGE);
        both.ask(fetch(topic, 0, 3));
        both.ask(listOffset(topic, 0, -2));
        both.ask(listOffset(topic, 0, 0));
        both.ask(deleteRecords(topic, 0, 1));

        both.ask(deleteRecords(topic, 0, -1));
        both.ask(fetch(topic, 0, 4));
        both.ask(listOffset(topic, 0, -2));
        both.ask(listOffset(topic, 0, 0));
        both.ask(endOfEpoch(topic, "leaderEpoch: 0"));
        both.ask(produce(topic, 0, "[e]"));
    }

    @Script(DELETE_RECORDS)
    void refusesBadDeletions(Both both) {
        String topic = both.topic(1);
        both.ask(produce(topic, 0, "[a]"));

        both.ask(deleteRecords(topic, 0, 2), OFFSET_OUT_OF_RANGE);
        both.ask(deleteRecords(topic, 0, -2), OFFSET_OUT_OF_RANGE);
        both.ask(deleteRecords(topic, 1, 0), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(deleteRecords("missing", 0, 0), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(deleteRecords(topic, 0, 1).to(2), NOT_LEADER_OR_FOLLOWER);
        both.ask(deleteRecords(both.topic(1, "cleanup.policy=compact"), 0, 0), POLICY_VIOLATION);
        both.ask(deleteRecords(both.topic(1, "cleanup.policy=compact,delete"), 0, 0));
        both.ask(listOffset(topic, 0, -2));
    }

    @Script(DESCRIBE_LOG_DIRS)
    void showsTheSizeOfEachReplica(Both both) {
        String topic = both.topic(2);
        both.ask(produce(topic, 0, "[a, b]"));
        Request describe = Request.of(DESCRIBE_LOG_DIRS, "topics: {of: %s, partitions: [0, 1]}", topic);

        String size = both.ask(describe).get("partitions[0].partitionSize");
        both.await(describe.to(2).until("partitions[0].partitionSize", size));
        both.ask(describe.with("topics: null").only("topics", topic));
        both.ask(describe.with("topics: []"));
        both.ask(describe.with("topics: [{of: %s, partitions: [1, 9]}, {of: missing, partitions: 0}]", topic));
    }

    private static Request endOfEpoch(String topic, String partition) {
        return Request.of(
                OFFSET_FOR_LEADER_EPOCH, "replicaId: -1, topics: {of: %s, partitions: {%s}}", topic, partition);
    }
}
