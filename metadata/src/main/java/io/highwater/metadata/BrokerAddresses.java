package io.highwater.metadata;

import java.util.Map;

/**
 * Where a broker is reached.
 *
 * @param listeners its Kafka listeners by name; a client is told the addresses of the listener that it came in on
 */
public record BrokerAddresses(Map<String, Endpoint> listeners, Endpoint replication, Endpoint management) {
    public BrokerAddresses {
        listeners = Map.copyOf(listeners);
    }
}
