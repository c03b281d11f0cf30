package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.ManagedCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.TopicDescription;

/** A broker is killed just after a load and started at once, as a supervisor would. Timed until it is in every ISR. */
record Restart(int partitions, Map<String, Object> producerSettings) implements Workload {
    private static final long LOADED_RECORDS = 500_000;
    private static final Duration LOOK_EVERY = Duration.ofMillis(50);

    @Override
    public Figures run(Contender contender, Round round) {
        ManagedCluster cluster = contender.local().orElseThrow();
        RoundTopic topic = contender.createTopic(partitions);
        try (Writer writer = new Writer(topic, round.payloads(), producerSettings)) {
            while (writer.sent() < Math.min(LOADED_RECORDS, round.maxRecords())) {
                writer.send();
            }
            writer.flush();
            int broker = contender
                    .awaitInSync(topic.name())
                    .partitions()
                    .get(0)
                    .leader()
                    .id();
            ProcessHandle process = cluster.broker(broker);
            process.destroyForcibly();
            Patience.until("a broker to end", Duration.ofMillis(5), () -> !process.isAlive());
            double seconds = secondsToRejoin(cluster, topic, broker);
            writer.verify();
            return new Figures().with(Metric.BACK_IN_SYNC, seconds);
        }
    }

    @Override
    public boolean canRun(boolean ownCluster, int replicationFactor) {
        return ownCluster && replicationFactor >= 3;
    }

    private static double secondsToRejoin(ManagedCluster cluster, RoundTopic topic, int broker) {
        Rejoining rejoining = new Rejoining();
        long launchNanos = System.nanoTime();
        CompletableFuture<Void> started = Threads.start(() -> cluster.restart(broker));
        Patience.until("broker " + broker + " to leave its ISRs and join them again", LOOK_EVERY, () -> {
            boolean serving = started.isDone();
            if (serving) {
                Patience.get("a broker to start", started);
            }
            topic.contender()
                    .describe(topic.name())
                    .ifPresent(described -> rejoining.saw(allInSync(described), System.nanoTime()));
            return serving && rejoining.backAtNanos().isPresent();
        });
        return (rejoining.backAtNanos().orElseThrow() - launchNanos) / 1e9;
    }

    private static boolean allInSync(TopicDescription topic) {
        return topic.partitions().stream()
                .allMatch(partition ->
                        partition.isr().size() == partition.replicas().size());
    }
}
