package io.highwater.broker;

import io.highwater.broker.node.BrokerSettings;
import io.highwater.broker.node.GroupSettings;
import io.highwater.broker.node.TransactionSettings;
import io.highwater.broker.wire.api.KafkaSettings;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;

/** Starts a broker. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties({
    BrokerSettings.class,
    KafkaSettings.class,
    GroupSettings.class,
    TransactionSettings.class
})
public class BrokerApplication {
    public static void main(String[] args) {
        SpringApplication.run(BrokerApplication.class, args);
    }
}
