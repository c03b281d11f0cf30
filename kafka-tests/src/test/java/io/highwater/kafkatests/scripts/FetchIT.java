package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.differential.Difference.FAILED_FETCH;
import static io.highwater.kafkatests.scripts.Requests.fetch;
import static io.highwater.kafkatests.scripts.Requests.produce;
import static org.apache.kafka.common.protocol.ApiKeys.FETCH;
import static org.apache.kafka.common.protocol.Errors.FETCH_SESSION_ID_NOT_FOUND;
import static org.apache.kafka.common.protocol.Errors.FETCH_SESSION_TOPIC_ID_ERROR;
import static org.apache.kafka.common.protocol.Errors.INVALID_FETCH_SESSION_EPOCH;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.apache.kafka.common.protocol.Errors.NOT_LEADER_OR_FOLLOWER;
import static org.apache.kafka.common.protocol.Errors.OFFSET_OUT_OF_RANGE;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_LEADER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_ID;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;

class FetchIT {

    @Script(FETCH)
    void readsWholeBatchesWithinItsLimits(Both both) {
        String topic = both.topic(2);
        both.ask(fetch(topic, 0, 0));
        both.ask(produce(topic, 0, "[a]"));
        both.ask(produce(topic, 0, "[b, c]"));
        both.ask(produce(topic, 1, "[d]"));

        both.ask(fetch(topic, 0, 0));
        both.ask(fetch(topic, 0, 2));
        both.ask(fetch(topic, 0, 0).with("isolationLevel: 1"));
        both.ask(fetch(topic, 0, 3).with("maxWaitMs: 20"));
        both.ask(fetch(topic, "partition: 0, partitionMaxBytes: 1"));
        both.ask(everyPartition(topic));
        both.ask(everyPartition(topic).with("maxBytes: 1"));
    }

    @Script(FETCH)
    void aLongPollEndsWithTheNextRecord(Both both) {
        String topic = both.topic(1);
        Both.Pending poll = both.begin(fetch(topic, 0, 0).with("maxWaitMs: 50000"));
        both.ask(produce(topic, 0, "[a]"));
        assertThat(poll.receive().get("value")).isEqualTo("a");
    }

    @Script(FETCH)
    void refusesWhatItCannotRead(Both both) {
        String topic = both.topic(1);
        both.ask(produce(topic, 0, "[a, b]"));

        both.ask(fetch(topic, 0, 3), OFFSET_OUT_OF_RANGE);
        both.ask(fetch(topic, 0, -1), OFFSET_OUT_OF_RANGE);
        both.ask(fetch(topic, 1, 0).differing(FAILED_FETCH), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(
                fetch("missing", 0, 0).differing(FAILED_FETCH),
                both.either(UNKNOWN_TOPIC_OR_PARTITION, UNKNOWN_TOPIC_ID));
        both.await(
                fetch(topic, 0, 0).to(2).until("highWatermark", both.either(-1, 2)),
                both.either(NOT_LEADER_OR_FOLLOWER, NONE));
        if (both.highest()) {
            both.ask(fetch(topic, "partition: 0, currentLeaderEpoch: 9"), UNKNOWN_LEADER_EPOCH);
            both.ask(fetch(topic, "partition: 0, fetchOffset: 1, lastFetchedEpoch: 9"), OFFSET_OUT_OF_RANGE);
            both.ask(fetch(topic, "partition: 0, fetchOffset: 5, lastFetchedEpoch: 0"));
        }
    }

    @Script({})
    void aSessionReportsWhatChanged(Both both) {
        int version = both.either(7, 18);
        String topic = both.topic(2);
        String session = both.ask(everyPartition(topic).with("sessionEpoch: 0").version(version))
                .get("sessionId");
        Request next = Request.of(FETCH, "sessionId: %s", session).version(version);

        both.ask(next.with("sessionEpoch: 1"));
        both.ask(produce(topic, 1, "[a]"));
        both.ask(next.with("sessionEpoch: 2"));
        both.ask(next.with("sessionEpoch: 3, forgottenTopicsData: {of: %s, partitions: 1}", topic));
        both.ask(next.with("sessionEpoch: 9"), INVALID_FETCH_SESSION_EPOCH);
        both.ask(next.with("sessionEpoch: 4").version(both.either(18, 7)), FETCH_SESSION_TOPIC_ID_ERROR);
        both.ask(next.with("sessionEpoch: -1"));
        both.ask(next.with("sessionEpoch: 4"), FETCH_SESSION_ID_NOT_FOUND);
    }

    private static Request everyPartition(String topic) {
        return Request.of(
                FETCH,
                "topics: {of: %s, partitions: [{partition: 0, %s}, {partition: 1, %2$s}]}",
                topic,
                "partitionMaxBytes: 1000000");
    }
}
