package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.KafkaTemplate;

/** A class with a cluster of its own. With one instance for all tests, Spring asks for the cluster before JUnit does. */
@SpringBootTest(properties = {"spring.kafka.admin.auto-create=false", "spring.kafka.listener.auto-startup=false"})
@HighwaterTest(brokers = 1, settings = "highwater.default-partitions=4", shared = false)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SettingsTest {
    private final KafkaTemplate<String, String> kafka;
    private final LocalCluster own;

    @Autowired
    SettingsTest(KafkaTemplate<String, String> kafka, LocalCluster own) {
        this.kafka = kafka;
        this.own = own;
    }

    @Test
    void theApplicationTalksToAClusterOfThatShapeWithThoseSettings() {
        assertThat(own.brokers()).hasSize(1);
        assertThat(kafka.partitionsFor("returns")).hasSize(4);
    }

    @Nested
    class Inside {
        @Test
        void theClusterIsTheSame(LocalCluster cluster, @Autowired Environment environment) {
            assertThat(cluster).isSameAs(own);
            assertThat(environment.getProperty("spring.kafka.bootstrap-servers")).isEqualTo(own.bootstrapServers());
        }
    }
}
