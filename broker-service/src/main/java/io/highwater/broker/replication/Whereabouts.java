package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import org.jspecify.annotations.Nullable;

/**
 * Where a consumer is.
 *
 * @param rack empty if it names none
 * @param listener the one that it came in on
 */
public record Whereabouts(String rack, String listener) {

    boolean near(@Nullable Broker broker) {
        return broker != null
                && rack.equals(broker.rack())
                && broker.addresses().listeners().containsKey(listener);
    }
}
