package com.example.orders;

import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;

/** An application that knows Kafka, and nothing of Highwater. */
@SpringBootApplication
public class Orders {
    private final KafkaTemplate<String, String> kafka;
    private final Set<String> shipped = new CopyOnWriteArraySet<>();

    Orders(KafkaTemplate<String, String> kafka) {
        this.kafka = kafka;
    }

    @Bean
    static NewTopic topic() {
        return new NewTopic("orders", 1, (short) 3);
    }

    public void place(String order) {
        kafka.send("orders", order).join();
    }

    @KafkaListener(topics = "orders", groupId = "shipping")
    void ship(String order) {
        shipped.add(order);
    }

    public Set<String> shipped() {
        return shipped;
    }
}
