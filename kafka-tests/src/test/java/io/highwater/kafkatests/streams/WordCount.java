package io.highwater.kafkatests.streams;

import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;

/** Counts words through a repartition topic, in a store with a changelog. It writes out every new count. */
public final class WordCount {
    static final String ID = "word-count";

    private WordCount() {}

    /** Takes the bootstrap servers, the input and output topics, and the state directory. */
    public static void main(String[] arguments) {
        StreamsBuilder topology = new StreamsBuilder();
        topology.stream(arguments[1], Consumed.with(Serdes.String(), Serdes.String()))
                .groupBy((key, word) -> word, Grouped.with("words", Serdes.String(), Serdes.String()))
                .count(Materialized.as("counts"))
                .toStream()
                .to(arguments[2], Produced.with(Serdes.String(), Serdes.Long()));
        Map<String, Object> settings = Map.ofEntries(
                Map.entry("application.id", ID),
                Map.entry("bootstrap.servers", arguments[0]),
                Map.entry("state.dir", arguments[3]),
                Map.entry("processing.guarantee", "exactly_once_v2"),
                // A cache would merge counts, and could so hide a wrong one.
                Map.entry("statestore.cache.max.bytes", 0),
                // Long transactions, so that a kill nearly always meets one that has written something.
                Map.entry("commit.interval.ms", 500),
                Map.entry("producer.linger.ms", 10),
                // A successor takes over at once, not after the session's 45 s.
                Map.entry("main.consumer.group.instance.id", "counter"));
        new KafkaStreams(topology.build(), new StreamsConfig(settings)).start();
    }
}
