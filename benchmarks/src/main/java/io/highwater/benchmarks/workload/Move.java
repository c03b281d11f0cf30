package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A producer writes steadily to a topic that has a backlog: undisturbed, and while it is rebalanced onto a fourth broker. */
record Move(int partitions, int recordsPerSecond, long backlogBytes) implements Workload {
    private static final Duration POLL = Duration.ofMillis(250);

    @Override
    public Figures run(Contender contender, Round round) {
        HighwaterCluster cluster = (HighwaterCluster) contender.local().orElseThrow();
        cluster.startFourthBroker();
        try (Writer writer = new Writer(
                contender.createTopicOnThreeBrokers(partitions),
                round.payloads(),
                Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
            while (writer.sent() < Math.min(round.maxRecords(), backlogBytes / Payloads.SIZE_BYTES)) {
                writer.sendInTurn(partition -> {});
            }
            writer.flush();
            // What the backlog leaves to be written would count against the usual latency, and flatter the ratio.
            Commands.syncDisks();
            writeUntil(writer, sent -> sent >= 2L * recordsPerSecond);

            Latencies usual = writeUntil(
                    writer, sent -> sent >= recordsPerSecond * round.duration().toSeconds());
            CompletableFuture<Double> rebalance = CompletableFuture.supplyAsync(() -> rebalance(cluster));
            Latencies moving = writeUntil(writer, sent -> rebalance.isDone());
            double megabytesPerSecond = Patience.get("the rebalance", rebalance);
            writer.verify();
            return new Figures()
                    .with(Metric.ACK_P99, usual.percentileMillis(99))
                    .with(Metric.ACK_P99_MOVING, moving.percentileMillis(99))
                    .with(Metric.MOVING_RATIO, moving.percentileMillis(99) / usual.percentileMillis(99))
                    .with(Metric.COPY_RATE, megabytesPerSecond);
        }
    }

    private Latencies writeUntil(Writer writer, LongPredicate enough) {
        Timetable timetable = new Timetable(System.nanoTime(), recordsPerSecond);
        Latencies acks = new Latencies(timetable, 0);
        for (long next = 0; !enough.test(next); next++) {
            long index = next;
            timetable.awaitTurn(index);
            writer.sendInTurn(partition -> acks.arrived(index, System.nanoTime()));
        }
        writer.flush();
        return acks;
    }

    /** Returns the planned MB for each second from the request to the end of the last move. */
    private static double rebalance(HighwaterCluster cluster) {
        long startNanos = System.nanoTime();
        long bytes = number(cluster.callAdminApi("POST", "/api/v1/rebalance"), "bytes");
        Patience.until(
                "the moves to finish",
                POLL,
                () -> number(cluster.callAdminApi("GET", "/api/v1/reassignments"), "total") == 0);
        return bytes * 1e3 / (System.nanoTime() - startNanos);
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
