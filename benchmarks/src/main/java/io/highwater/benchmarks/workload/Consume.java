package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;

/**
 * Consumers at full speed, through a freshly written backlog. Its size, not a duration, ends the round. One consumer
 * reads all partitions; of several, each reads one.
 */
record Consume(int partitions, long backlogRecords, int consumers, boolean fromDisk) implements Workload {
    /** For all consumers together, so that they fit the client's heap. */
    private static final int SHARED_FETCH_BYTES = 64 << 20;

    @Override
    public boolean canRun(boolean ownCluster, int replicationFactor) {
        return ownCluster || !fromDisk;
    }

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), Writer.LARGE_BATCHES)) {
            writer.writeBacklog(
                    Math.min(backlogRecords, round.maxRecords()), consumers == 1 ? writer::send : writer::sendInTurn);
            if (fromDisk) {
                contender.dropFromPageCache();
            }
            Figures figures = read(topic, round);
            if (round.reported()) {
                writer.verify();
            }
            return figures;
        }
    }

    private Figures read(RoundTopic topic, Round round) {
        int fetchBytes = SHARED_FETCH_BYTES / consumers;
        Map<String, Object> settings = fetchBytes < ConsumerConfig.DEFAULT_MAX_PARTITION_FETCH_BYTES
                ? Map.of(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, fetchBytes)
                : Map.of();
        List<Reader> readers = Threads.map(
                "the consumers to connect",
                IntStream.range(0, consumers).boxed().toList(),
                index -> new Reader(topic, share(topic, index), settings));
        try {
            Meter meter = new Meter(topic.contender());
            Threads.forEach("the consumers", readers, reader -> reader.read(reader.backlog(), record -> {}));
            return meter.stop(
                    round.bytesOf(readers.stream().mapToLong(Reader::backlog).sum()));
        } finally {
            // Each waits for the fetch that it has under way.
            Threads.forEach("the consumers to close", readers, Reader::close);
        }
    }

    private List<TopicPartition> share(RoundTopic topic, int consumer) {
        return consumers == 1 ? topic.partitions() : List.of(topic.partitions().get(consumer % partitions));
    }
}
