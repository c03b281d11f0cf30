package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.ManagedCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A producer writes steadily to a topic that has a backlog: undisturbed, and while it is rebalanced onto a fourth broker. */
record Move(int partitions, int recordsPerSecond) implements Workload {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration LEAD_IN = Duration.ofSeconds(2);

    /** Two thirds of the partitions get a new replica, so the default limit copies their part of this in a second. */
    private static final long BACKLOG_BYTES_PER_SECOND = 30 << 20;

    /** With as few writes and moves as a reported round has, the compilers would still be at work after minutes. */
    private static final int WARM_UP_FACTOR = 4;

    @Override
    public WarmUp warmUp() {
        return WarmUp.FULL_TIME;
    }

    @Override
    public Figures run(Contender contender, Round round) {
        HighwaterCluster cluster = (HighwaterCluster) contender.local().orElseThrow();
        cluster.startFourthBroker();
        Duration half = round.duration().dividedBy(2);
        long backlog = BACKLOG_BYTES_PER_SECOND * half.toMillis() / 1000 / Payloads.SIZE_BYTES;
        int factor = round.reported() ? 1 : WARM_UP_FACTOR;
        int rate = factor * recordsPerSecond;
        RoundTopic topic = contender.createTopicOnThreeBrokers(factor * partitions);
        try (Writer writer = new Writer(topic, round.payloads(), Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
            while (writer.sent() < Math.min(round.maxRecords(), backlog)) {
                writer.sendInTurn(partition -> {});
            }
            writer.flush();
            // What the backlog leaves to be written would count against the usual latency, and flatter the ratio.
            Commands.syncDisks();
            writeDuring(writer, rate, Threads.start(() -> watch(topic, LEAD_IN)));
            Latencies usual = writeDuring(writer, rate, Threads.start(() -> watch(topic, half)));
            CompletableFuture<Double> rebalance = CompletableFuture.supplyAsync(() -> rebalance(topic, cluster));
            // The brokers delete the last old replica after the move has ended.
            Latencies moving = writeDuring(writer, rate, rebalance.thenRun(() -> Patience.pause(POLL)));
            if (round.reported()) {
                writer.verify();
            }
            return new Figures()
                    .with(Metric.ACK_P99, usual.percentileMillis(99))
                    .with(Metric.ACK_P99_MOVING, moving.percentileMillis(99))
                    .with(Metric.MOVING_RATIO, moving.percentileMillis(99) / usual.percentileMillis(99))
                    .with(Metric.COPY_RATE, rebalance.join())
                    .with("longest ack, ms", usual.percentileMillis(100))
                    .with("longest ack during the move, ms", moving.percentileMillis(100));
        }
    }

    private static Latencies writeDuring(Writer writer, int rate, CompletableFuture<?> part) {
        Timetable timetable = new Timetable(System.nanoTime(), rate);
        Latencies acks = new Latencies(timetable, 0);
        for (long next = 0; !part.isDone(); next++) {
            long index = next;
            timetable.awaitTurn(index);
            writer.sendInTurn(partition -> acks.arrived(index, System.nanoTime()));
        }
        writer.flush();
        Patience.get("a part of the round", part);
        return acks;
    }

    /** Asks as often as during the move, so that the move is all that tells the two parts apart. */
    private static void watch(RoundTopic topic, Duration time) {
        for (long endNanos = System.nanoTime() + time.toNanos(); System.nanoTime() < endNanos; Patience.pause(POLL)) {
            if (moved(topic)) {
                throw new BenchmarkFailure("The topic has moved before it was asked to");
            }
        }
    }

    /** Returns the planned MB for each second from the request to the end of the last move. */
    private static double rebalance(RoundTopic topic, HighwaterCluster cluster) {
        long startNanos = System.nanoTime();
        long bytes;
        try (RestConnection rest = new RestConnection(cluster.adminUri())) {
            bytes = number(
                    rest.send("POST", "/api/v1/rebalance", "").expect(202).text(), "bytes");
        }
        Patience.until("the moves to finish", POLL, () -> moved(topic));
        return bytes * 1e3 / (System.nanoTime() - startNanos);
    }

    /** All the moves start together, and each partition has a replica too many until its own has finished. */
    private static boolean moved(RoundTopic topic) {
        List<List<Integer>> placement = topic.contender().placement(topic.name());
        return placement.stream().anyMatch(replicas -> !ManagedCluster.BROKERS.containsAll(replicas))
                && placement.stream().allMatch(replicas -> replicas.size() == ManagedCluster.BROKERS.size());
    }

    /** The first field of this name. */
    private static long number(String json, String field) {
        Matcher found = Pattern.compile("\"" + field + "\"\\s*:\\s*(\\d+|null)").matcher(json);
        if (!found.find() || found.group(1).equals("null")) {
            throw new BenchmarkFailure("The admin API gave no " + field + ": " + json);
        }
        return Long.parseLong(found.group(1));
    }
}
