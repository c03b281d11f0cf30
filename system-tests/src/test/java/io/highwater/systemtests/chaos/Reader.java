package io.highwater.systemtests.chaos;

import io.highwater.systemtests.support.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** One consumer, which reads every partition of a topic from offset 0 and notes what it is given. */
final class Reader<T> {
    private final String name;
    private final String topic;
    private final Function<ConsumerRecord<byte[], byte[]>, T> meaning;
    private final KafkaClients clients;
    private final Map<String, Object> settings;

    /** This and the next are by partition, and guarded by this. */
    private final List<List<T>> seen =
            Stream.<List<T>>generate(ArrayList::new).limit(Shape.PARTITIONS).toList();

    private final long[] nextOffsets = new long[Shape.PARTITIONS];
    private volatile boolean stopping;
    private volatile Optional<String> failure = Optional.empty();

    Reader(
            String name,
            String topic,
            Function<ConsumerRecord<byte[], byte[]>, T> meaning,
            KafkaClients clients,
            Map<String, ?> settings) {
        this.name = name;
        this.topic = topic;
        this.meaning = meaning;
        this.clients = clients;
        this.settings = new HashMap<>(settings);
        // Otherwise the client would quietly step over a log that was cut back under it.
        this.settings.put("auto.offset.reset", "none");
    }

    void run() {
        List<TopicPartition> partitions = Shape.partitionsOf(topic);
        KafkaConsumer<byte[], byte[]> consumer = clients.consumer(settings);
        try {
            consumer.assign(partitions);
            partitions.forEach(partition -> consumer.seek(partition, 0));
            while (!stopping) {
                note(consumer.poll(Duration.ofMillis(200)));
            }
        } catch (KafkaException e) {
            failure = Optional.of(name + " was stopped by " + e);
        } finally {
            // A run that breaks off interrupts this thread, and may have left a broker frozen.
            Thread.interrupted();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    void stop() {
        stopping = true;
    }

    Optional<String> failure() {
        return failure;
    }

    String name() {
        return name;
    }

    synchronized List<T> seen(int partition) {
        return List.copyOf(seen.get(partition));
    }

    synchronized long nextOffset(int partition) {
        return nextOffsets[partition];
    }

    private synchronized void note(ConsumerRecords<byte[], byte[]> records) {
        records.forEach(record -> {
            seen.get(record.partition()).add(meaning.apply(record));
            nextOffsets[record.partition()] = record.offset() + 1;
        });
    }
}
