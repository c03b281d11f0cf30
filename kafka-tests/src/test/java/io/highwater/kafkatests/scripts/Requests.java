package io.highwater.kafkatests.scripts;

import static org.apache.kafka.common.protocol.ApiKeys.DELETE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.DELETE_RECORDS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.FETCH;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_OFFSETS;
import static org.apache.kafka.common.protocol.ApiKeys.METADATA;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_COMMIT;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_DELETE;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_FETCH;
import static org.apache.kafka.common.protocol.ApiKeys.PRODUCE;
import static org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType.GROUP;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import java.util.List;
import org.apache.kafka.common.protocol.ApiKeys;

/** The plainest form of each request that several scripts send. */
final class Requests {
    static final int TOPIC_RESOURCE = 2;
    static final int BROKER_RESOURCE = 4;

    private Requests() {}

    static Request produce(String topic, int partition, String records) {
        return Request.of(
                PRODUCE,
                "acks: -1, timeoutMs: 30000, topicData: {of: %s, partitionData: {index: %d, records: %s}}",
                topic,
                partition,
                records);
    }

    static Request fetch(String topic, int partition, long offset) {
        return fetch(topic, "partition: %d, fetchOffset: %d".formatted(partition, offset));
    }

    static Request fetch(String topic, String partition) {
        return Request.of(
                FETCH, "minBytes: 1, topics: {of: %s, partitions: {partitionMaxBytes: 1000000, %s}}", topic, partition);
    }

    static Request listOffset(String topic, int partition, long timestamp) {
        return Request.of(
                LIST_OFFSETS,
                "replicaId: -1, timeoutMs: 30000, topics: {of: %s, partitions: {partitionIndex: %d, timestamp: %d}}",
                topic,
                partition,
                timestamp);
    }

    static Request deleteRecords(String topic, int partition, long offset) {
        return Request.of(
                DELETE_RECORDS,
                "timeoutMs: 30000, topics: {of: %s, partitions: {partitionIndex: %d, offset: %d}}",
                topic,
                partition,
                offset);
    }

    /** Version 0 would create a missing topic, so it is not used. */
    static Request metadata(String topic) {
        return Request.of(METADATA, "topics: {name: '%s'}, allowAutoTopicCreation: false", topic)
                .version(12);
    }

    static Request describeConfigs(String topic, String... keys) {
        return Request.of(
                DESCRIBE_CONFIGS,
                "resources: {resourceType: %d, resourceName: '%s', configurationKeys: %s}",
                TOPIC_RESOURCE,
                topic,
                List.of(keys));
    }

    static Request forGroup(ApiKeys api, String group, String fields, Object... arguments) {
        return Request.of(api, "groupId: '%s'", group).with(fields, arguments).toCoordinator(GROUP, group);
    }

    static Request commit(String group, String topic, int partition, long offset) {
        return commit(group, topic, "partitionIndex: %d, committedOffset: %d".formatted(partition, offset));
    }

    static Request commit(String group, String topic, String partition) {
        return forGroup(OFFSET_COMMIT, group, "topics: {of: %s, partitions: {%s}}", topic, partition);
    }

    static Request fetchOffsets(String group, String topic, Integer... partitions) {
        return fetchOffsets(group, "topics: {of: %s, partitionIndexes: %s}".formatted(topic, List.of(partitions)), "");
    }

    /** Old versions name their one group at the top, and new ones in a list. */
    static Request fetchOffsets(String group, String topics, String member) {
        return forGroup(OFFSET_FETCH, group, "%2$s, groups: {groupId: '%1$s', %2$s, %3$s}", group, topics, member);
    }

    static Request deleteOffsets(String group, String topic, int partition) {
        return forGroup(OFFSET_DELETE, group, "topics: {of: %s, partitions: {partitionIndex: %d}}", topic, partition);
    }

    static Request describeGroup(String group) {
        return Request.of(DESCRIBE_GROUPS, "groups: '%s', includeAuthorizedOperations: true", group)
                .toCoordinator(GROUP, group);
    }

    static Request listGroups(String group) {
        return Request.of(LIST_GROUPS, "").toCoordinator(GROUP, group).only("groups", group);
    }

    static Request deleteGroup(String group) {
        return Request.of(DELETE_GROUPS, "groupsNames: '%s'", group).toCoordinator(GROUP, group);
    }

    /** A group that does not exist yet, once its coordinator has loaded. */
    static String newGroup(Both both) {
        String group = both.name("group");
        both.await(fetchOffsets(group, "topics: null", "").version(8));
        return group;
    }
}
