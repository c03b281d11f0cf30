package io.highwater.systemtests.protocol;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.jspecify.annotations.Nullable;

/** A topic, and the plainest requests for it. They name it both ways, and the version decides which is sent. */
record TestTopic(String name, Uuid id) {

    static TestTopic unknown() {
        return new TestTopic(Cluster.newName(), Uuid.randomUuid());
    }

    static MemoryRecords batch(String... values) {
        return MemoryRecords.withRecords(Compression.NONE, records(values));
    }

    static SimpleRecord[] records(String... values) {
        return Stream.of(values)
                .map(value -> new SimpleRecord(System.currentTimeMillis(), value.getBytes(StandardCharsets.UTF_8)))
                .toArray(SimpleRecord[]::new);
    }

    static List<String> values(PartitionData fetched) {
        List<String> values = new ArrayList<>();
        ((MemoryRecords) fetched.records())
                .records()
                .forEach(record ->
                        values.add(StandardCharsets.UTF_8.decode(record.value()).toString()));
        return values;
    }

    ProduceRequestData produce(int partition, @Nullable MemoryRecords records) {
        ProduceRequestData request =
                new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        request.topicData()
                .add(new TopicProduceData()
                        .setName(name)
                        .setTopicId(id)
                        .setPartitionData(List.of(
                                new PartitionProduceData().setIndex(partition).setRecords(records))));
        return request;
    }

    static FetchPartition from(int partition, long offset) {
        return new FetchPartition()
                .setPartition(partition)
                .setFetchOffset(offset)
                .setPartitionMaxBytes(1 << 20);
    }

    FetchRequestData fetch(FetchPartition... partitions) {
        FetchRequestData request = new FetchRequestData().setMinBytes(1);
        if (partitions.length > 0) {
            request.topics().add(new FetchTopic().setTopic(name).setTopicId(id).setPartitions(List.of(partitions)));
        }
        return request;
    }

    ListOffsetsRequestData offsetAt(int partition, long timestamp) {
        return new ListOffsetsRequestData()
                .setReplicaId(-1)
                .setTimeoutMs(30_000)
                .setTopics(List.of(new ListOffsetsTopic()
                        .setName(name)
                        .setPartitions(new ArrayList<>(List.of(new ListOffsetsPartition()
                                .setPartitionIndex(partition)
                                .setTimestamp(timestamp))))));
    }
}
