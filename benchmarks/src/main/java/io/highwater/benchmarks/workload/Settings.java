package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Patience;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** Changes the settings of topics or brokers while they run. */
final class Settings {
    private Settings() {}

    static void set(Contender contender, List<ConfigResource> owners, Map<String, String> settings) {
        alter(contender, owners, settings, AlterConfigOp.OpType.SET);
    }

    /** Takes back what {@link #set} did. */
    static void reset(Contender contender, List<ConfigResource> owners, Map<String, String> settings) {
        alter(contender, owners, settings, AlterConfigOp.OpType.DELETE);
    }

    private static void alter(
            Contender contender, List<ConfigResource> owners, Map<String, String> settings, AlterConfigOp.OpType type) {
        Collection<AlterConfigOp> changes = settings.entrySet().stream()
                .map(setting -> new AlterConfigOp(new ConfigEntry(setting.getKey(), setting.getValue()), type))
                .toList();
        for (ConfigResource owner : owners) {
            Patience.get(
                    contender.name() + " to change " + settings.keySet(),
                    contender
                            .admin()
                            .incrementalAlterConfigs(Map.of(owner, changes))
                            .all());
        }
    }
}
