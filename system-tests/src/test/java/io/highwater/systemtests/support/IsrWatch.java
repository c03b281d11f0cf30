package io.highwater.systemtests.support;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kit.isr.PartitionView;
import io.highwater.testkit.LocalCluster;
import java.util.Collection;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A topic's partitions, as {@code /actuator/isr} shows them. */
public record IsrWatch(Rest node, String topic) {

    public static IsrWatch of(LocalCluster cluster, String topic) {
        return new IsrWatch(Rest.of(cluster), topic);
    }

    public List<PartitionView> partitions() {
        JsonNode partitions = node.get("/actuator/isr/" + topic).expect(200).get("partitions");
        return List.of(JsonMapper.shared().treeToValue(partitions, PartitionView[].class));
    }

    public PartitionView partition(int number) {
        return partitions().stream()
                .filter(view -> view.partition() == number)
                .findFirst()
                .orElseThrow();
    }

    /** Waits until every partition has exactly this ISR, and a leader from it. */
    public void awaitIsr(Collection<Integer> brokers) {
        eventually(() -> assertThat(partitions()).isNotEmpty().allSatisfy(partition -> {
            assertThat(partition.isr()).containsExactlyInAnyOrderElementsOf(brokers);
            assertThat(partition.leader()).isIn(brokers);
        }));
    }
}
