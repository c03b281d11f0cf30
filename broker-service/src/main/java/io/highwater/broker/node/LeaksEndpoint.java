package io.highwater.broker.node;

import io.highwater.storage.LogStore;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** {@code /actuator/leaks}: the buffers and chunks that were never released. It stops the JVM for a collection, so only tests have it. */
@Component
@Endpoint(id = "leaks")
@ConditionalOnBooleanProperty(LogStore.FIND_LEAKS)
final class LeaksEndpoint {
    private final BufferLeaks buffers = new BufferLeaks();
    private final BrokerLifecycle broker;

    LeaksEndpoint(BrokerLifecycle broker) {
        this.broker = broker;
    }

    @ReadOperation
    List<String> leaks() throws InterruptedException {
        List<String> leaks = new ArrayList<>(buffers.search());
        leaks.addAll(broker.lostChunks());
        return leaks;
    }
}
