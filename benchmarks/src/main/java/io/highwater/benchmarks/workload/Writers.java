package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Keys;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Producers that share a topic, each on a thread of its own. */
final class Writers implements AutoCloseable {
    private final RoundTopic topic;
    private final Payloads payloads;
    private final Keys keys;
    private final List<Writer> writers;

    Writers(RoundTopic topic, Payloads payloads, Map<String, Object> settings, Keys keys, int count) {
        this.topic = topic;
        this.payloads = payloads;
        this.keys = keys;
        writers = Threads.map(
                "the producers to connect",
                IntStream.range(0, count).boxed().toList(),
                index -> new Writer(topic, payloads, settings, keys, new Writer.Place(index, count)));
    }

    long sent() {
        return writers.stream().mapToLong(Writer::sent).sum();
    }

    /** Returns once the last record is acknowledged. */
    void writeFor(Duration time, long maxRecords) {
        long endNanos = System.nanoTime() + time.toNanos();
        Threads.forEach("the producers", writers, writer -> {
            writer.sendUntil(endNanos, maxRecords / writers.size(), writer::send);
            writer.flush();
        });
    }

    /** Checks all that the reader has yet to read against what was sent. */
    void verify(Reader reader) {
        long[] sent = writers.stream().mapToLong(Writer::sent).toArray();
        Writer.readBack(reader, Verifier.exactlyOnce(payloads, sent, topic.partitionCount()), keys)
                .finish();
    }

    @Override
    public void close() {
        writers.forEach(Writer::close);
    }
}
