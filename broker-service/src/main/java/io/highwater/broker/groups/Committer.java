package io.highwater.broker.groups;

import org.jspecify.annotations.Nullable;

/**
 * Who commits offsets, as the request says.
 *
 * @param memberId empty for a client that is no member
 * @param generation the generation or member epoch; negative for a client that is no member
 * @param knowsMemberEpochs false for OffsetCommit before version 9, which a member of a consumer group may not use
 */
public record Committer(
        String memberId,
        @Nullable String instanceId,
        int generation,
        boolean transactional,
        boolean knowsMemberEpochs) {

    /** Whether it may commit as no member: to an empty group, or in a transaction that names no member at all. */
    public boolean needsNoMember(boolean groupIsEmpty) {
        return generation < 0 && (groupIsEmpty || (transactional && memberId.isEmpty() && instanceId == null));
    }
}
