package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import io.highwater.testkit.ClusterOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** All activities at once, paced to leave most of a small machine free. */
public final class MixedLoad implements AutoCloseable {
    private final Stage stage;
    private final List<Routine> routines;

    public MixedLoad(Contender contender, HighwaterCluster cluster, Payloads payloads, Consumer<String> log) {
        stage = new Stage(contender, cluster, payloads);
        fillEventHistory();
        SteadyStream steady = new SteadyStream(stage);
        TopicPartition lasting = steady.firstPartition();
        Duration usual = Duration.ofSeconds(5);
        routines = List.of(
                new Routine("steady stream", Duration.ofSeconds(1), steady, log),
                new Routine("compaction", usual, new ChangingKeys(stage), log),
                new Routine("classic groups", usual, new PassingGroups(stage, GroupProtocol.CLASSIC, lasting), log),
                new Routine("consumer groups", usual, new PassingGroups(stage, GroupProtocol.CONSUMER, lasting), log),
                new Routine("transactions", usual, new PassingTransactions(stage, lasting), log),
                new Routine("REST", Duration.ofSeconds(3), new RestVisits(stage), log),
                new Routine("hang-ups", usual, new Hangups(stage), log));
    }

    /**
     * What is kept on purpose for days would look like a leak. With these settings it expires, or meets its bound,
     * within the run, through the same code.
     */
    public static ClusterOptions forgetful(ClusterOptions options) {
        return options.set("highwater.groups.offset-retention", "1m")
                .set("highwater.groups.expiry-check-interval", "10s")
                .set("highwater.transactions.id-expiry", "1m")
                .set("highwater.producer-memory", "1MB")
                // A client that is closed late must not bring its deleted topic back.
                .set("highwater.auto-create-topics", "false");
    }

    /** The controller keeps 10,000 events, which this load would take the whole hour to make. */
    private void fillEventHistory() {
        stage.withTopic(250, topic -> {
            ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
            for (int change = 0; change < 40; change++) {
                // Each is an event in every partition.
                ConfigEntry minIsr =
                        new ConfigEntry(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, change % 2 == 0 ? "1" : "2");
                var edit = List.of(new AlterConfigOp(minIsr, AlterConfigOp.OpType.SET));
                Patience.get(
                        "a change of settings",
                        stage.admin
                                .incrementalAlterConfigs(Map.of(resource, edit))
                                .all());
            }
        });
    }

    public void requireSound() {
        routines.forEach(Routine::requireSound);
    }

    public void finish(Figures figures) {
        routines.forEach(Routine::stop);
        routines.forEach(routine -> routine.report(figures));
    }

    @Override
    public void close() {
        routines.forEach(Routine::stop);
        stage.close();
    }
}
