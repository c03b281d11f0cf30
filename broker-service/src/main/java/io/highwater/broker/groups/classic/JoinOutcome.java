package io.highwater.broker.groups.classic;

import java.util.List;

/** The answer to a {@link Join} that was not refused. */
public sealed interface JoinOutcome {
    String memberId();

    /** The client must join again, with this id. */
    record IdGiven(String memberId) implements JoinOutcome {}

    /** @param members empty for all but the leader */
    record Joined(
            String memberId,
            int generation,
            String protocolType,
            String protocol,
            String leaderId,
            boolean skipAssignment,
            List<MemberView> members)
            implements JoinOutcome {}
}
