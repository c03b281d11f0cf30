package io.highwater.systemtests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@HighwaterTest
class LeaderIT {
    @Test
    void theLeaderThatATestIsGivenIsNeverOneThatItHasJustFrozen(LocalCluster cluster) {
        String topic = Rest.of(cluster).createTopic("leader", 1);
        NodeProcess first = cluster.leader(topic, 0);
        assertThat(first)
                .isEqualTo(
                        cluster.broker(IsrWatch.of(cluster, topic).partition(0).leader()));

        first.freeze();

        assertThat(cluster.leader(topic, 0)).isNotEqualTo(first);
    }

    @Test
    @Tag("long")
    void askingForTheLeaderOfAMisspeltTopicNamesTheCause(LocalCluster cluster) {
        assertThatThrownBy(() -> cluster.leader("odrers", 0)).hasMessageContaining("There is no topic 'odrers'");
    }
}
