package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.differential.Difference.REFUSED_BATCH;
import static io.highwater.kafkatests.differential.Difference.RETRIED_BATCH;
import static io.highwater.kafkatests.scripts.Requests.fetch;
import static io.highwater.kafkatests.scripts.Requests.listOffset;
import static io.highwater.kafkatests.scripts.Requests.metadata;
import static io.highwater.kafkatests.scripts.Requests.produce;
import static org.apache.kafka.common.protocol.ApiKeys.FETCH;
import static org.apache.kafka.common.protocol.ApiKeys.INIT_PRODUCER_ID;
import static org.apache.kafka.common.protocol.ApiKeys.PRODUCE;
import static org.apache.kafka.common.protocol.Errors.CORRUPT_MESSAGE;
import static org.apache.kafka.common.protocol.Errors.INVALID_PRODUCER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.INVALID_RECORD;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUIRED_ACKS;
import static org.apache.kafka.common.protocol.Errors.INVALID_TIMESTAMP;
import static org.apache.kafka.common.protocol.Errors.MESSAGE_TOO_LARGE;
import static org.apache.kafka.common.protocol.Errors.NOT_LEADER_OR_FOLLOWER;
import static org.apache.kafka.common.protocol.Errors.OUT_OF_ORDER_SEQUENCE_NUMBER;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_ID;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;
import static org.apache.kafka.common.protocol.Errors.UNSUPPORTED_COMPRESSION_TYPE;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

class ProduceIT {

    @Script({PRODUCE, FETCH})
    void storesWhatItIsSent(Both both) {
        String topic = both.topic(2);
        both.ask(produce(topic, 0, "[a, b]"));
        both.ask(produce(topic, 0, "{values: [c, null], key: k, header: h}").with("acks: 1"));
        both.tell(produce(topic, 0, "[d]").with("acks: 0"));
        for (String codec : List.of("gzip", "snappy", "lz4", both.either("none", "zstd"))) {
            both.ask(produce(topic, 0, "{values: [e, f], codec: %s}".formatted(codec)));
        }
        both.ask(produce(topic, 0, "[]")
                .with(
                        "topicData: {of: %s, partitionData: [{index: 0, records: [g]}, {index: 1, records: [h]}]}",
                        topic));
        both.ask(fetch(topic, 0, 0));
        both.ask(fetch(topic, 1, 0));
    }

    @Script({PRODUCE, FETCH})
    void stampsRecordsWithTheBrokersTime(Both both) {
        String topic = both.topic(1, "message.timestamp.type=LogAppendTime");
        both.ask(produce(topic, 0, "{values: [a, b], times: [1, 2]}"));
        both.ask(fetch(topic, 0, 0));
    }

    @Script(PRODUCE)
    void refusesBadBatches(Both both) {
        String topic = both.topic(1, "max.message.bytes=1000", "message.timestamp.before.max.ms=3600000");
        ByteBuffer good = MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[8]))
                .buffer();
        ByteBuffer two = ByteBuffer.allocate(2 * good.limit())
                .put(good.duplicate())
                .put(good.duplicate())
                .flip();
        ByteBuffer flipped = good.put(good.limit() - 2, (byte) 1);

        both.ask(produce(topic, 0, Request.binary(flipped)), CORRUPT_MESSAGE);
        both.ask(produce(topic, 0, Request.binary(two)), INVALID_RECORD);
        both.ask(produce(topic, 0, "[]"), INVALID_RECORD);
        both.ask(produce(topic, 0, "[" + "x".repeat(1000) + "]"), MESSAGE_TOO_LARGE);
        both.ask(
                refused(
                        both,
                        produce(
                                topic,
                                0,
                                "{values: [a, b, c], times: [1, %d, 2]}".formatted(System.currentTimeMillis()))),
                INVALID_TIMESTAMP);
        both.ask(refused(both, produce(topic, 0, "{values: [a], times: [99999999999999]}")), INVALID_TIMESTAMP);
        both.ask(produce(topic, 0, "{values: [a], codec: zstd}").version(6), UNSUPPORTED_COMPRESSION_TYPE);
        both.ask(produce(topic, 0, "[a]").with("acks: 2"), INVALID_REQUIRED_ACKS);
        both.ask(refused(both, produce(both.topic(1, "cleanup.policy=compact"), 0, "[without, keys]")), INVALID_RECORD);
        both.ask(listOffset(topic, 0, -1));
    }

    @Script(PRODUCE)
    void refusesWhatItDoesNotLead(Both both) {
        String topic = both.topic(1);
        both.ask(produce("missing", 0, "[a]"), both.either(UNKNOWN_TOPIC_OR_PARTITION, UNKNOWN_TOPIC_ID));
        both.ask(produce(topic, 1, "[a]"), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(produce(topic, -1, "[a]"), UNKNOWN_TOPIC_OR_PARTITION);
        both.await(produce(topic, 0, "[a]").to(2), NOT_LEADER_OR_FOLLOWER);

        both.tell(produce(topic, 0, "[a]").with("acks: 0").to(2));
        assertThat(both.ask(metadata(topic).to(2)).get("connection")).isEqualTo("closed");
    }

    @Script({INIT_PRODUCER_ID, PRODUCE})
    void storesARetriedBatchOnce(Both both) {
        String topic = both.topic(1);
        Request init = Request.of(INIT_PRODUCER_ID, "transactionalId: null");
        String producer = both.await(init).get("producerId");
        String batch = "{values: [a, b], producerId: " + producer + ", producerEpoch: %d, sequence: %d}";

        both.ask(produce(topic, 0, batch.formatted(0, 0)));
        both.ask(produce(topic, 0, batch.formatted(0, 2)));
        both.ask(produce(topic, 0, batch.formatted(0, 0)).differing(RETRIED_BATCH));
        both.ask(refused(both, produce(topic, 0, batch.formatted(0, 5))), OUT_OF_ORDER_SEQUENCE_NUMBER);
        both.ask(refused(both, produce(topic, 0, batch.formatted(1, 4))), OUT_OF_ORDER_SEQUENCE_NUMBER);
        both.ask(produce(topic, 0, batch.formatted(1, 0)));
        both.ask(refused(both, produce(topic, 0, batch.formatted(0, 4))), INVALID_PRODUCER_EPOCH);
        both.ask(fetch(topic, 0, 0));

        both.ask(init.with("producerId: %s, producerEpoch: 1", producer));
        both.ask(init.with("transactionalId: ''"), INVALID_REQUEST);
        if (both.highest()) {
            both.ask(init.with("producerId: %s", producer), INVALID_REQUEST);
        }
    }

    static Request refused(Both both, Request produce) {
        return both.highest() ? produce.differing(REFUSED_BATCH) : produce;
    }
}
