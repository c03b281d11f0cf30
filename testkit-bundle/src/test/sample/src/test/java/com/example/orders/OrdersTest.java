package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.NodeProcess;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@HighwaterTest
class OrdersTest {
    @Autowired
    Orders orders;

    @Test
    void ordersAreShippedAlthoughTheLeaderDies(LocalCluster cluster) {
        orders.place("tea");
        NodeProcess leader = cluster.leader("orders", 0);

        leader.kill();
        orders.place("milk");
        leader.restart();

        awaitShipped("tea", "milk");
        assertThat(leader.isReady()).isTrue();
    }

    @Test
    void ordersAreShippedAlthoughTheLeaderFreezes(LocalCluster cluster) {
        NodeProcess leader = cluster.leader("orders", 0);

        leader.freeze();
        orders.place("honey");

        assertThat(cluster.leader("orders", 0)).isNotEqualTo(leader);
        leader.thaw();
        awaitShipped("honey");
    }

    @Test
    void aClusterThatAnotherClassHadToItselfHasEndedWithThatClass(LocalCluster cluster) {
        assertThat(cluster.directory().getParent().toFile().list())
                .filteredOn(name -> name.startsWith("highwater-"))
                .hasSize(1);
    }

    private void awaitShipped(String... expected) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(orders.shipped()).contains(expected));
    }
}
