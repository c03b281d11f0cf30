package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.scripts.Requests.commit;
import static io.highwater.kafkatests.scripts.Requests.deleteGroup;
import static io.highwater.kafkatests.scripts.Requests.deleteOffsets;
import static io.highwater.kafkatests.scripts.Requests.deleteRecords;
import static io.highwater.kafkatests.scripts.Requests.describeGroup;
import static io.highwater.kafkatests.scripts.Requests.fetchOffsets;
import static io.highwater.kafkatests.scripts.Requests.listGroups;
import static io.highwater.kafkatests.scripts.Requests.metadata;
import static io.highwater.kafkatests.scripts.Requests.newGroup;
import static io.highwater.kafkatests.scripts.Requests.produce;
import static org.apache.kafka.common.protocol.ApiKeys.DELETE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.DELETE_TOPICS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.FIND_COORDINATOR;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_GROUPS;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_COMMIT;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_DELETE;
import static org.apache.kafka.common.protocol.ApiKeys.OFFSET_FETCH;
import static org.apache.kafka.common.protocol.Errors.GROUP_ID_NOT_FOUND;
import static org.apache.kafka.common.protocol.Errors.ILLEGAL_GENERATION;
import static org.apache.kafka.common.protocol.Errors.INVALID_GROUP_ID;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.INVALID_TOPIC_EXCEPTION;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.apache.kafka.common.protocol.Errors.NOT_COORDINATOR;
import static org.apache.kafka.common.protocol.Errors.OFFSET_METADATA_TOO_LARGE;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_MEMBER_ID;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_ID;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;
import java.util.List;

class OffsetsIT {

    @Script(FIND_COORDINATOR)
    void findsACoordinator(Both both) {
        String group = newGroup(both);
        Request find = Request.of(FIND_COORDINATOR, "key: %s, coordinatorKeys: [%1$s, another]", group);
        both.await(find);
        both.await(find.with("key: '', coordinatorKeys: ''").to(2));
        if (both.highest()) {
            both.ask(find.with("coordinatorKeys: []"));
            both.ask(find.with("keyType: 9"), INVALID_REQUEST);
        }
    }

    @Script({OFFSET_COMMIT, OFFSET_FETCH})
    void keepsTheLastCommit(Both both) {
        String topic = both.topic(3);
        String group = newGroup(both);
        both.ask(fetchOffsets(group, topic, 0));

        both.ask(commit(group, topic, 0, 7));
        both.ask(commit(
                group,
                topic,
                "partitionIndex: 0, committedOffset: 5, committedLeaderEpoch: 3, committedMetadata: note"));
        both.ask(commit(group, topic, "partitionIndex: 1, committedOffset: -1, committedMetadata: null"));
        both.ask(fetchOffsets(group, topic, 0, 1, 2, 9).with("requireStable: true"));
        both.ask(fetchOffsets(group, "missing", 0), both.either(NONE, UNKNOWN_TOPIC_ID));
        both.ask(fetchOffsets(group, "topics: []", ""));
        both.ask(fetchOffsets(group, "topics: null", "").version(both.either(2, 10)));
    }

    @Script({OFFSET_COMMIT, OFFSET_FETCH})
    void refusesBadCommits(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        Request asMember = commit(group, topic, 0, 1).with("memberId: stranger, generationIdOrMemberEpoch: 1");

        both.ask(asMember, both.either(ILLEGAL_GENERATION, GROUP_ID_NOT_FOUND));
        both.ask(commit(group, topic, 1, 1), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(commit(group, "missing", 0, 1), both.either(UNKNOWN_TOPIC_OR_PARTITION, UNKNOWN_TOPIC_ID));
        both.ask(commit(group, topic, "committedMetadata: " + "x".repeat(4096)));
        both.ask(commit(group, topic, "committedMetadata: " + "x".repeat(4097)), OFFSET_METADATA_TOO_LARGE);
        both.ask(
                commit(group, topic, 0, 1)
                        .with("topics: {of: %s, partitions: [{committedOffset: 2}, {partitionIndex: 9}]}", topic),
                UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(asMember, UNKNOWN_MEMBER_ID);
        both.ask(commit(group, topic, 0, 1).misrouted(), NOT_COORDINATOR);
        both.ask(fetchOffsets(group, topic, 0).misrouted(), NOT_COORDINATOR);
        both.ask(fetchOffsets(group, topic, 0));
    }

    @Script({OFFSET_COMMIT, OFFSET_FETCH})
    void aGroupWithoutANameKeepsOffsetsToo(Both both) {
        String topic = both.topic(1);
        both.await(commit("", topic, 0, 1));
        both.ask(fetchOffsets("", topic, 0));
    }

    @Script(OFFSET_DELETE)
    void deletesOffsets(Both both) {
        String topic = both.topic(2);
        String group = newGroup(both);
        both.ask(deleteOffsets(group, topic, 0), GROUP_ID_NOT_FOUND);
        both.ask(commit(group, topic, 0, 1));
        both.ask(commit(group, topic, 1, 2));

        both.ask(deleteOffsets(group, topic, 0));
        both.ask(deleteOffsets(group, topic, 0));
        both.ask(deleteOffsets(group, topic, 9), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(deleteOffsets(group, "missing", 0), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(deleteOffsets(group, topic, 1).misrouted(), NOT_COORDINATOR);
        both.ask(deleteOffsets("", topic, 1), INVALID_GROUP_ID);
        both.ask(fetchOffsets(group, topic, 0, 1));
    }

    @Script({})
    void aTopicsOffsetsGoWithIt(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        both.ask(commit(group, topic, 0, 1));

        both.ask(Request.of(DELETE_TOPICS, "timeoutMs: 30000, topicNames: %s, topics: {name: %1$s}", topic));
        both.await(fetchOffsets(group, topic, 0).version(both.either(1, 9)).until("committedOffset", -1));
    }

    @Script({LIST_GROUPS, DESCRIBE_GROUPS, DELETE_GROUPS})
    void aGroupOfOffsetsAloneIsListedDescribedAndDeleted(Both both) {
        String topic = both.topic(1);
        String group = newGroup(both);
        both.ask(describeGroup(group), both.either(NONE, GROUP_ID_NOT_FOUND));
        both.ask(deleteGroup(group), GROUP_ID_NOT_FOUND);
        both.ask(commit(group, topic, 0, 1));

        assertThat(both.await(listGroups(group)).get("groupId")).isEqualTo(group);
        for (String filter : List.of(
                "statesFilter: [EMPTY]",
                "statesFilter: [Stable, nonsense]",
                "typesFilter: Classic",
                "typesFilter: consumer")) {
            both.ask(listGroups(group).with(filter));
        }
        both.await(listGroups(group).misrouted());
        both.ask(describeGroup(group));
        both.ask(describeGroup(group).misrouted(), NOT_COORDINATOR);
        both.ask(deleteGroup(group).misrouted(), NOT_COORDINATOR);

        both.ask(deleteGroup(group));
        both.ask(listGroups(group));
        both.ask(fetchOffsets(group, topic, 0));
    }

    @Script({})
    void clientsSeeTheOffsetsTopicButCannotWriteToIt(Both both) {
        newGroup(both);
        both.ask(metadata("__consumer_offsets").only("partitions", "none"));
        both.ask(produce("__consumer_offsets", 0, "{values: [a], key: k}"), INVALID_TOPIC_EXCEPTION);
        both.ask(deleteRecords("__consumer_offsets", 0, 0), INVALID_TOPIC_EXCEPTION);
    }
}
