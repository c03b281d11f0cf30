package io.highwater.broker.groups.classic;

import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for a member's assignment.
 *
 * @param protocolType null if the client does not say, as is the protocol
 * @param assignments by member id; only the leader's count
 */
public record Sync(
        Identity member,
        int generation,
        @Nullable String protocolType,
        @Nullable String protocol,
        Map<String, byte[]> assignments) {

    /** @param assignment a whole array */
    public record Outcome(String protocolType, String protocol, ByteBuffer assignment) {}
}
