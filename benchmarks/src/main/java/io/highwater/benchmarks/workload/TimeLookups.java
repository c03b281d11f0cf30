package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Verifier;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.TopicPartition;

/** One consumer asks, over and over, where each partition was at a random time. Records are a millisecond apart. */
record TimeLookups(int partitions, long backlogRecords) implements Workload {
    private static final Measure LOOKUPS = new Measure.Rate("look-ups/s");

    /** The offsets that were given for the time of the record with that number. */
    record Answer(long number, Map<TopicPartition, Long> offsets) {
        /** Partitions were written in turn, so the record at offset o of partition p has the number o * n + p. */
        void verify(List<TopicPartition> all) {
            for (TopicPartition partition : all) {
                long expected = (number - partition.partition() + all.size() - 1) / all.size();
                if (!Long.valueOf(expected).equals(offsets.get(partition))) {
                    throw new Verifier.Violation("A look-up by time in partition " + partition.partition()
                            + " gave offset " + offsets.get(partition) + ", not " + expected);
                }
            }
        }
    }

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), Map.of());
                Reader reader = new Reader(topic)) {
            long first = writer.sent();
            long originMillis = System.currentTimeMillis();
            writer.writeBacklog(
                    Math.min(backlogRecords, round.maxRecords()),
                    () -> writer.sendInTurnAt(originMillis + writer.sent()));
            long last = writer.sent() - partitions;
            List<Answer> answers = new ArrayList<>();
            double speed = ClosedLoop.stepsPerSecond(
                    "the look-ups",
                    List.of(reader),
                    client -> {
                        long number = ThreadLocalRandom.current().nextLong(first, last);
                        answers.add(new Answer(number, client.offsetsAt(originMillis + number)));
                    },
                    round.duration());
            if (round.reported()) {
                List<TopicPartition> all = topic.partitions();
                answers.forEach(answer -> answer.verify(all));
                writer.verify();
            }
            return new Figures().with(LOOKUPS, speed);
        }
    }
}
