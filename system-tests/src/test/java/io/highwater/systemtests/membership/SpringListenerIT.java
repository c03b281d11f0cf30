package io.highwater.systemtests.membership;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;

@Tag("long")
@HighwaterTest
class SpringListenerIT {
    @ParameterizedTest
    @EnumSource(names = {"EAGER", "CONSUMER"})
    void aListenerCarriesOnAfterARestartWhereItStopped(Flavour flavour, LocalCluster cluster) throws Exception {
        try (Feed feed = new Feed(KafkaClients.of(cluster))) {
            String topic = feed.createTopic("");
            Queue<String> heard = new ConcurrentLinkedQueue<>();
            for (int run = 0; run < 2; run++) {
                feed.send(topic);
                try (var application = application(cluster, flavour, topic, heard)) {
                    application.refresh();
                    eventually(() -> assertThat(heard).containsAll(feed.sent));
                }
            }
            assertThat(heard).doesNotHaveDuplicates();
        }
    }

    private static AnnotationConfigApplicationContext application(
            LocalCluster cluster, Flavour flavour, String topic, Queue<String> heard) {
        Map<String, Object> settings = flavour.memberOf(topic);
        settings.put("bootstrap.servers", cluster.bootstrapServers());
        var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
        containers.setConsumerFactory(
                new DefaultKafkaConsumerFactory<>(settings, StringDeserializer::new, StringDeserializer::new));
        var application = new AnnotationConfigApplicationContext();
        application.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", Map.of("in", topic)));
        application.registerBean(
                "kafkaListenerContainerFactory", ConcurrentKafkaListenerContainerFactory.class, () -> containers);
        application.registerBean(Listener.class, () -> new Listener(heard));
        return application;
    }

    @EnableKafka
    record Listener(Queue<String> heard) {
        @KafkaListener(topics = "${in}", groupId = "${in}", concurrency = "3")
        void hear(String value) {
            heard.add(value);
        }
    }
}
