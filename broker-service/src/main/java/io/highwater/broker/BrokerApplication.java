package io.highwater.broker;

import io.highwater.broker.node.BrokerSettings;
import io.highwater.broker.node.GroupSettings;
import io.highwater.broker.node.InventoryCommand;
import io.highwater.broker.node.MemoryDefaults;
import io.highwater.broker.node.TransactionSettings;
import io.highwater.broker.wire.api.KafkaSettings;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;

/** Starts a broker, or runs the command {@code inventory}. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties({
    BrokerSettings.class,
    KafkaSettings.class,
    GroupSettings.class,
    TransactionSettings.class
})
public class BrokerApplication {
    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("inventory")) {
            System.exit(InventoryCommand.run(List.of(args).subList(1, args.length), System.out, System.err));
        }
        SpringApplication application = new SpringApplication(BrokerApplication.class);
        application.addInitializers(new MemoryDefaults());
        application.run(args);
    }
}
