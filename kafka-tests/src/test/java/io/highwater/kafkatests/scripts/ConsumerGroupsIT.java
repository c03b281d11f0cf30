package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.differential.Difference.HEARTBEAT_INTERVAL;
import static io.highwater.kafkatests.scripts.Requests.commit;
import static io.highwater.kafkatests.scripts.Requests.deleteGroup;
import static io.highwater.kafkatests.scripts.Requests.deleteOffsets;
import static io.highwater.kafkatests.scripts.Requests.describeGroup;
import static io.highwater.kafkatests.scripts.Requests.fetchOffsets;
import static io.highwater.kafkatests.scripts.Requests.forGroup;
import static io.highwater.kafkatests.scripts.Requests.listGroups;
import static io.highwater.kafkatests.scripts.Requests.newGroup;
import static org.apache.kafka.common.protocol.ApiKeys.CONSUMER_GROUP_DESCRIBE;
import static org.apache.kafka.common.protocol.ApiKeys.CONSUMER_GROUP_HEARTBEAT;
import static org.apache.kafka.common.protocol.ApiKeys.DELETE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.JOIN_GROUP;
import static org.apache.kafka.common.protocol.ApiKeys.LEAVE_GROUP;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_COMMIT;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_DELETE;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_FETCH;
import static org.apache.kafka.common.protocol.Errors.FENCED_INSTANCE_ID;
import static org.apache.kafka.common.protocol.Errors.FENCED_MEMBER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.GROUP_ID_NOT_FOUND;
import static org.apache.kafka.common.protocol.Errors.GROUP_SUBSCRIBED_TO_TOPIC;
import static org.apache.kafka.common.protocol.Errors.INCONSISTENT_GROUP_PROTOCOL;
import static org.apache.kafka.common.protocol.Errors.INVALID_GROUP_ID;
import static org.apache.kafka.common.protocol.Errors.INVALID_REGULAR_EXPRESSION;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.apache.kafka.common.protocol.Errors.NON_EMPTY_GROUP;
import static org.apache.kafka.common.protocol.Errors.NOT_COORDINATOR;
import static org.apache.kafka.common.protocol.Errors.STALE_MEMBER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_MEMBER_ID;
import static org.apache.kafka.common.protocol.Errors.UNRELEASED_INSTANCE_ID;
import static org.apache.kafka.common.protocol.Errors.UNSUPPORTED_ASSIGNOR;
import static org.apache.kafka.common.protocol.Errors.UNSUPPORTED_VERSION;
import static org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType.GROUP;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Reply;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;
import java.util.List;

class ConsumerGroupsIT {

    @Script({CONSUMER_GROUP_HEARTBEAT, CONSUMER_GROUP_DESCRIBE})
    void aPartitionMovesOnlyOnceItsOwnerHasGivenItUp(Both both) {
        String topic = both.topic(2);
        String group = newGroup(both);
        String alone = epoch(both.ask(join(group, "a", topic)));
        both.ask(owning(group, "a", alone, topic, "[0, 1]"));
        both.ask(heartbeat(group, "a", alone));
        both.ask(describe(group));

        String together = epoch(both.ask(join(group, "b", topic).with("rackId: rack")));
        String kept = both.ask(heartbeat(group, "a", alone)).get("partitions");
        both.ask(heartbeat(group, "b", together));
        both.ask(describe(group));
        both.ask(owning(group, "a", alone, topic, kept));
        both.ask(heartbeat(group, "b", together));
        both.ask(describe(group));
        both.await(listGroups(group));

        both.ask(heartbeat(group, "a", "-1"));
        both.ask(heartbeat(group, "b", together));
        both.ask(heartbeat(group, "b", "-1"));
        both.ask(describe(group));
        both.ask(deleteGroup(group));
    }

    @Script(CONSUMER_GROUP_HEARTBEAT)
    void anAssignmentFollowsTheSubscription(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        String epoch = epoch(both.ask(join(group, "a", "missing").with("serverAssignor: uniform")));
        epoch = epoch(both.ask(heartbeat(group, "a", epoch).with("subscribedTopicNames: [missing, %s]", topic)));
        both.ask(owning(group, "a", epoch, topic, "0").with("subscribedTopicNames: []"));
        both.ask(heartbeat(group, "a", epoch).with("topicPartitions: []"));
        both.ask(describe(group));
    }

    @Script({CONSUMER_GROUP_HEARTBEAT, CONSUMER_GROUP_DESCRIBE})
    void refusesBadHeartbeats(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        Request join = join(group, "a", topic);
        both.ask(describe(group), GROUP_ID_NOT_FOUND);
        both.ask(describe(""), INVALID_GROUP_ID);
        both.ask(describe(group).misrouted(), NOT_COORDINATOR);
        both.ask(join.misrouted(), NOT_COORDINATOR);
        both.ask(heartbeat(group, "a", "1"), GROUP_ID_NOT_FOUND);
        both.ask(join.with("serverAssignor: another"), UNSUPPORTED_ASSIGNOR);
        for (String field : List.of(
                "groupId: ''",
                "instanceId: ''",
                "rackId: ''",
                "rebalanceTimeoutMs: -1",
                "subscribedTopicNames: null",
                "topicPartitions: null",
                "memberEpoch: -2",
                "memberEpoch: -3")) {
            both.ask(join.with(field), INVALID_REQUEST);
        }
        if (both.highest()) {
            both.ask(join.with("memberId: ''"), INVALID_REQUEST);
            both.ask(join.with("subscribedTopicRegex: '('"), INVALID_REGULAR_EXPRESSION);
        }

        String member =
                both.ask(join.with("memberId: '%s'", both.either("", "a"))).get("memberId");
        both.ask(heartbeat(group, member, "99"), FENCED_MEMBER_EPOCH);
        both.ask(heartbeat(group, "stranger", "1"), UNKNOWN_MEMBER_ID);
        both.ask(heartbeat(group, "stranger", "-1"), UNKNOWN_MEMBER_ID);
    }

    @Script(CONSUMER_GROUP_HEARTBEAT)
    void aStaticMemberKeepsItsPartitionsWhileItIsAway(Both both) {
        String topic = both.topic(2);
        String group = newGroup(both);
        String instance = "instanceId: instance";
        String epoch = epoch(both.ask(join(group, "a", topic).with(instance)));
        both.ask(join(group, "b", topic).with(instance), UNRELEASED_INSTANCE_ID);
        both.ask(heartbeat(group, "a", epoch).with("instanceId: another"), UNKNOWN_MEMBER_ID);

        both.ask(heartbeat(group, "a", "-2").with(instance));
        both.ask(describe(group));
        both.ask(join(group, "b", topic).with(instance));
        both.ask(heartbeat(group, "a", epoch).with(instance), FENCED_INSTANCE_ID);

        both.ask(forGroup(LEAVE_GROUP, group, "members: {groupInstanceId: instance}")
                .version(5));
        both.ask(describe(group));
    }

    @Script({OFFSET_COMMIT, OFFSET_FETCH, OFFSET_DELETE, DESCRIBE_GROUPS, DELETE_GROUPS})
    void onlyCurrentMembersChangeTheOffsets(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        String epoch = epoch(both.ask(join(group, "a", topic)));
        Request commit = commit(group, topic, 0, 1).with("memberId: a, generationIdOrMemberEpoch: %s", epoch);

        both.ask(commit, both.either(UNSUPPORTED_VERSION, NONE));
        both.ask(commit.with("generationIdOrMemberEpoch: 99"), both.either(UNSUPPORTED_VERSION, STALE_MEMBER_EPOCH));
        both.ask(commit.with("memberId: stranger"), UNKNOWN_MEMBER_ID);
        both.ask(commit(group, topic, 0, 2), UNKNOWN_MEMBER_ID);
        both.ask(deleteOffsets(group, topic, 0), GROUP_SUBSCRIBED_TO_TOPIC);
        both.ask(deleteGroup(group), NON_EMPTY_GROUP);
        both.ask(describeGroup(group), both.either(NONE, GROUP_ID_NOT_FOUND));
        both.ask(fetchOffsets(group, topic, 0));
        if (both.highest()) {
            both.ask(fetchOffsets(group, "topics: null", "memberId: a, memberEpoch: " + epoch));
            both.ask(fetchOffsets(group, "topics: null", "memberId: a, memberEpoch: 99"), STALE_MEMBER_EPOCH);
            both.ask(fetchOffsets(group, "topics: null", "memberId: stranger, memberEpoch: 1"), UNKNOWN_MEMBER_ID);
        }
    }

    @Script({CONSUMER_GROUP_HEARTBEAT, JOIN_GROUP})
    void anEmptyGroupChangesItsProtocolAndKeepsItsOffsets(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        both.ask(commit(group, topic, 0, 1));
        both.ask(describe(group), GROUP_ID_NOT_FOUND);

        both.ask(join(group, "a", topic));
        both.ask(ClassicGroupsIT.join(group), INCONSISTENT_GROUP_PROTOCOL);
        both.ask(fetchOffsets(group, topic, 0));
        both.ask(heartbeat(group, "a", "-1"));

        ClassicGroupsIT.stable(both, ClassicGroupsIT.join(group), group);
        both.ask(join(group, "b", topic), GROUP_ID_NOT_FOUND);
        both.ask(fetchOffsets(group, topic, 0));
        both.await(listGroups(group));
    }

    private static String epoch(Reply reply) {
        return reply.get("memberEpoch");
    }

    private static Request join(String group, String member, String topic) {
        return heartbeat(group, member, "0")
                .with(
                        "rebalanceTimeoutMs: 120000, subscribedTopicNames: %s, serverAssignor: range, topicPartitions: []",
                        topic);
    }

    private static Request owning(String group, String member, String epoch, String topic, String partitions) {
        return heartbeat(group, member, epoch).with("topicPartitions: {of: %s, partitions: %s}", topic, partitions);
    }

    private static Request heartbeat(String group, String member, String epoch) {
        return forGroup(CONSUMER_GROUP_HEARTBEAT, group, "memberId: %s, memberEpoch: %s", member, epoch)
                .differing(HEARTBEAT_INTERVAL);
    }

    private static Request describe(String group) {
        return Request.of(CONSUMER_GROUP_DESCRIBE, "groupIds: '%s', includeAuthorizedOperations: true", group)
                .toCoordinator(GROUP, group);
    }
}
