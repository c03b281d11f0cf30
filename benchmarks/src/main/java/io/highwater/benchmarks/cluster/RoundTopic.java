package io.highwater.benchmarks.cluster;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** The topic of one round. */
public record RoundTopic(Contender contender, String name, int partitionCount) {

    public List<TopicPartition> partitions() {
        return IntStream.range(0, partitionCount)
                .mapToObj(partition -> new TopicPartition(name, partition))
                .toList();
    }
}
