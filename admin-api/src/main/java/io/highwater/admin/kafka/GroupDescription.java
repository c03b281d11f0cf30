package io.highwater.admin.kafka;

import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A group as its coordinator describes it.
 *
 * @param protocol {@code classic} or {@code consumer}
 * @param assignor empty while none is chosen
 */
public record GroupDescription(
        String id, String state, String protocol, String assignor, int coordinator, List<Member> members) {

    public record Member(
            String id, @Nullable String instanceId, String clientId, String host, List<TopicPartition> assignment) {}

    /** A row of a coordinator's list. */
    public record Listed(String id, String state, String protocol) {}
}
