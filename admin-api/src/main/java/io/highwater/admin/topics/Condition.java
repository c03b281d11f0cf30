package io.highwater.admin.topics;

import com.fasterxml.jackson.annotation.JsonValue;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;

/** What the parameter {@code health} asks of a partition. One partition can be in several kinds of trouble. */
enum Condition {
    HEALTHY("healthy"),
    UNDER_REPLICATED("underReplicated"),
    UNDER_MIN_ISR("underMinIsr"),
    OFFLINE("offline");

    private final String word;

    Condition(String word) {
        this.word = word;
    }

    boolean holdsFor(Partition partition) {
        return switch (this) {
            case HEALTHY -> !partition.underReplicated() && !partition.underMinIsr() && !partition.offline();
            case UNDER_REPLICATED -> partition.underReplicated();
            case UNDER_MIN_ISR -> partition.underMinIsr();
            case OFFLINE -> partition.offline();
        };
    }

    /** A topic is healthy if all its partitions are, and in trouble if any is. */
    boolean holdsFor(Topic topic) {
        int matches = countIn(topic);
        return this == HEALTHY ? matches == topic.partitions().size() : matches > 0;
    }

    int countIn(Topic topic) {
        int count = 0;
        for (Partition partition : topic.partitions()) {
            count += holdsFor(partition) ? 1 : 0;
        }
        return count;
    }

    @JsonValue
    @Override
    public String toString() {
        return word;
    }
}
