package io.highwater.systemtests.membership;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;

/** The ways in which a Java consumer can be in a group. Classic members call often, to keep the tests short. */
enum Flavour {
    EAGER(Map.of("group.protocol", "classic", "heartbeat.interval.ms", 100)),
    COOPERATIVE(Map.of(
            "group.protocol",
            "classic",
            "heartbeat.interval.ms",
            100,
            "partition.assignment.strategy",
            CooperativeStickyAssignor.class.getName())),
    CONSUMER(Map.of("group.protocol", "consumer"));

    @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
    private final Map<String, Object> settings;

    Flavour(Map<String, Object> settings) {
        this.settings = settings;
    }

    Map<String, Object> memberOf(String groupId) {
        Map<String, Object> all = new HashMap<>(settings);
        all.putAll(Map.of("group.id", groupId, "auto.offset.reset", "earliest", "enable.auto.commit", false));
        return all;
    }
}
