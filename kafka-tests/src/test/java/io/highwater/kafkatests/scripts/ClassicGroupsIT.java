package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.scripts.Requests.commit;
import static io.highwater.kafkatests.scripts.Requests.deleteGroup;
import static io.highwater.kafkatests.scripts.Requests.deleteOffsets;
import static io.highwater.kafkatests.scripts.Requests.describeGroup;
import static io.highwater.kafkatests.scripts.Requests.fetchOffsets;
import static io.highwater.kafkatests.scripts.Requests.forGroup;
import static io.highwater.kafkatests.scripts.Requests.listGroups;
import static io.highwater.kafkatests.scripts.Requests.newGroup;
import static org.apache.kafka.common.protocol.ApiKeys.DELETE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.HEARTBEAT;
import static org.apache.kafka.common.protocol.ApiKeys.JOIN_GROUP;
import static org.apache.kafka.common.protocol.ApiKeys.LEAVE_GROUP;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_COMMIT;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_DELETE;
import static org.apache.kafka.common.protocol.ApiKeys.SYNC_GROUP;
import static org.apache.kafka.common.protocol.Errors.FENCED_INSTANCE_ID;
import static org.apache.kafka.common.protocol.Errors.GROUP_SUBSCRIBED_TO_TOPIC;
import static org.apache.kafka.common.protocol.Errors.ILLEGAL_GENERATION;
import static org.apache.kafka.common.protocol.Errors.INCONSISTENT_GROUP_PROTOCOL;
import static org.apache.kafka.common.protocol.Errors.INVALID_GROUP_ID;
import static org.apache.kafka.common.protocol.Errors.INVALID_SESSION_TIMEOUT;
import static org.apache.kafka.common.protocol.Errors.MEMBER_ID_REQUIRED;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.apache.kafka.common.protocol.Errors.NON_EMPTY_GROUP;
import static org.apache.kafka.common.protocol.Errors.NOT_COORDINATOR;
import static org.apache.kafka.common.protocol.Errors.REBALANCE_IN_PROGRESS;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_MEMBER_ID;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;

class ClassicGroupsIT {
    private static final String RANGE = "protocols: {name: range, metadata: %s}";

    @Script({JOIN_GROUP, SYNC_GROUP, HEARTBEAT, LEAVE_GROUP, DESCRIBE_GROUPS, LIST_GROUPS})
    void membersJoinAndLeave(Both both) {
        String group = newGroup(both);
        String first = both.ask(joinAnew(both, join(group))).get("memberId");
        both.await(describeGroup(group).until("groupState", "CompletingRebalance"));
        both.ask(heartbeat(group, first, 1));
        both.ask(sync(group, first, 1).with("assignments: {memberId: %s, assignment: all}", first));
        both.ask(heartbeat(group, first, 1));
        both.await(listGroups(group));

        Both.Pending joining = both.begin(joinAnew(both, join(group).with(RANGE, "second")));
        both.await(heartbeat(group, first, 1), REBALANCE_IN_PROGRESS);
        both.ask(sync(group, first, 1), REBALANCE_IN_PROGRESS);
        both.ask(describeGroup(group));
        both.ask(join(group).with("memberId: %s", first));
        String second = joining.receive().get("memberId");

        Both.Pending syncing = both.begin(sync(group, second, 2));
        both.ask(sync(group, first, 2)
                .with(
                        "assignments: [{memberId: %s, assignment: left}, {memberId: %s, assignment: right}]",
                        first, second));
        syncing.receive();
        both.ask(sync(group, second, 2));
        both.ask(join(group).with("memberId: %s", second).with(RANGE, "second"));
        both.ask(describeGroup(group));

        both.ask(leave(group, first));
        both.ask(heartbeat(group, second, 2), REBALANCE_IN_PROGRESS);
        both.ask(join(group).with("memberId: %s", second));
        both.ask(sync(group, second, 3));
        both.ask(leave(group, second));
        both.await(describeGroup(group).until("groupState", "Empty"));
        both.await(listGroups(group));
        both.ask(deleteGroup(group));
    }

    @Script(JOIN_GROUP)
    void refusesBadJoins(Both both) {
        String group = newGroup(both);
        both.ask(join(""), INVALID_GROUP_ID);
        both.ask(join(group).misrouted(), NOT_COORDINATOR);
        both.ask(join(group).with("memberId: stranger"), UNKNOWN_MEMBER_ID);
        both.ask(join(group).with("sessionTimeoutMs: 1"), INVALID_SESSION_TIMEOUT);
        both.ask(join(group).with("sessionTimeoutMs: 1800001"), INVALID_SESSION_TIMEOUT);
        both.ask(join(group).with("protocols: []"), INCONSISTENT_GROUP_PROTOCOL);
        both.ask(join(group).with("protocolType: ''"), INCONSISTENT_GROUP_PROTOCOL);

        stable(both, join(group), group);
        both.ask(join(group).with("memberId: stranger"), UNKNOWN_MEMBER_ID);
        both.ask(join(group).with("protocolType: another"), INCONSISTENT_GROUP_PROTOCOL);
        both.ask(join(group).with("protocols: {name: another}"), INCONSISTENT_GROUP_PROTOCOL);
        both.ask(describeGroup(group));
    }

    @Script({SYNC_GROUP, HEARTBEAT, LEAVE_GROUP})
    void refusesStrangersAndOldGenerations(Both both) {
        String group = newGroup(both);
        for (Request request : fromMember(group, "stranger")) {
            both.ask(request, UNKNOWN_MEMBER_ID);
            both.ask(request.misrouted(), NOT_COORDINATOR);
        }
        fromMember("", "stranger").forEach(request -> both.ask(request, INVALID_GROUP_ID));

        String member = stable(both, join(group), group);
        fromMember(group, "stranger").forEach(request -> both.ask(request, UNKNOWN_MEMBER_ID));
        both.ask(heartbeat(group, member, 2), ILLEGAL_GENERATION);
        both.ask(sync(group, member, 0), ILLEGAL_GENERATION);
        both.ask(sync(group, member, 1).with("protocolName: another"), both.either(NONE, INCONSISTENT_GROUP_PROTOCOL));
    }

    @Script({OFFSET_COMMIT, OFFSET_DELETE, DELETE_GROUPS})
    void onlyCurrentMembersChangeTheOffsets(Both both) {
        String topic = both.topic(1);
        String unsubscribed = both.topic(1);
        String group = newGroup(both);
        Request join = join(group)
                .with("protocolType: consumer")
                .with(RANGE, Request.binary(ConsumerProtocol.serializeSubscription(new Subscription(List.of(topic)))));
        String member = both.ask(joinAnew(both, join)).get("memberId");
        Request commit = commit(group, topic, 0, 1).with("memberId: %s, generationIdOrMemberEpoch: 1", member);
        both.ask(commit, REBALANCE_IN_PROGRESS);
        both.ask(sync(group, member, 1).with("protocolType: consumer"));

        both.ask(commit);
        both.ask(commit.with("generationIdOrMemberEpoch: 2"), ILLEGAL_GENERATION);
        both.ask(commit.with("memberId: stranger"), UNKNOWN_MEMBER_ID);
        both.ask(commit(group, topic, 0, 2), UNKNOWN_MEMBER_ID);
        both.ask(deleteOffsets(group, topic, 0), GROUP_SUBSCRIBED_TO_TOPIC);
        both.ask(deleteOffsets(group, unsubscribed, 0));
        both.ask(deleteGroup(group), NON_EMPTY_GROUP);
        both.ask(fetchOffsets(group, topic, 0));

        String ofAnotherKind = newGroup(both);
        stable(both, join(ofAnotherKind), ofAnotherKind);
        both.ask(deleteOffsets(ofAnotherKind, topic, 0), NON_EMPTY_GROUP);
    }

    @Script({})
    void aStaticMemberReturnsWithoutARebalanceAndFencesItsFormerSelf(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        String instance = "groupInstanceId: instance";
        Request join = join(group).with(instance).version(both.either(5, 9));
        String former = both.ask(join).get("memberId");
        both.ask(sync(group, former, 1).with("assignments: {memberId: %s, assignment: all}", former));

        String member = both.ask(join).get("memberId");
        both.ask(sync(group, member, 1).with(instance).version(both.either(3, 5)));
        both.ask(describeGroup(group).version(both.either(4, 6)));
        both.ask(join.with("memberId: %s", former), FENCED_INSTANCE_ID);
        both.ask(sync(group, former, 1).with(instance).version(both.either(3, 5)), FENCED_INSTANCE_ID);
        both.ask(heartbeat(group, former, 1).with(instance).version(both.either(3, 4)), FENCED_INSTANCE_ID);
        both.ask(
                commit(group, topic, 0, 1)
                        .with("memberId: %s, generationIdOrMemberEpoch: 1, %s", former, instance)
                        .version(both.either(7, 10)),
                FENCED_INSTANCE_ID);

        Request leave = leave(group, member).version(both.either(3, 5));
        both.ask(leave.with("members: {memberId: %s, %s}", former, instance), FENCED_INSTANCE_ID);
        both.ask(leave.with("members: [{%s}, {groupInstanceId: another}]", instance), UNKNOWN_MEMBER_ID);
        both.await(describeGroup(group).until("groupState", "Empty"));
    }

    static Request join(String group) {
        return forGroup(JOIN_GROUP, group, "sessionTimeoutMs: 120000, rebalanceTimeoutMs: 120000, protocolType: script")
                .with(RANGE, "first");
    }

    /** The only member of a group that is stable in its first generation. */
    static String stable(Both both, Request join, String group) {
        String member = both.ask(joinAnew(both, join)).get("memberId");
        both.ask(sync(group, member, 1));
        return member;
    }

    /** In new versions, a member first asks for its id. */
    private static Request joinAnew(Both both, Request join) {
        return both.highest()
                ? join.with("memberId: %s", both.ask(join, MEMBER_ID_REQUIRED).get("memberId"))
                : join;
    }

    private static List<Request> fromMember(String group, String member) {
        return List.of(sync(group, member, 1), heartbeat(group, member, 1), leave(group, member));
    }

    private static Request sync(String group, String member, int generation) {
        return forGroup(
                SYNC_GROUP,
                group,
                "memberId: %s, generationId: %d, protocolType: script, protocolName: range",
                member,
                generation);
    }

    private static Request heartbeat(String group, String member, int generation) {
        return forGroup(HEARTBEAT, group, "memberId: %s, generationId: %d", member, generation);
    }

    private static Request leave(String group, String member) {
        return forGroup(LEAVE_GROUP, group, "memberId: %s, members: {memberId: %1$s}", member);
    }
}
