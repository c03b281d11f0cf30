package io.highwater.systemtests.chaos;

import io.highwater.testkit.Node;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** The cluster under test. Every broker holds a replica of every partition. */
record Shape(int brokers, int controllers) {
    static final String TOPIC = "chaos";
    static final String BANK = "bank";
    static final int PARTITIONS = 6;

    static List<TopicPartition> partitionsOf(String topic) {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition(topic, index))
                .toList();
    }

    List<Node> brokerNodes() {
        return IntStream.rangeClosed(1, brokers).mapToObj(Node::broker).toList();
    }

    List<Node> controllerNodes() {
        return IntStream.rangeClosed(1, controllers).mapToObj(Node::controller).toList();
    }

    /** All but the admin API. */
    List<Node> nodes() {
        return Stream.concat(brokerNodes().stream(), controllerNodes().stream()).toList();
    }

    int minIsr() {
        return brokers / 2 + 1;
    }

    /** The ISR and the ELR together never have fewer than min ISR members, so this many wipes leave one intact. */
    int spareBrokerDisks() {
        return minIsr() - 1;
    }

    int spareControllerDisks() {
        return controllers / 2;
    }
}
