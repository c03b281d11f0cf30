package io.highwater.broker.groups;

/**
 * What the group coordinator keeps, and for how long.
 *
 * @param retentionMillis how long an offset outlives its use
 * @param expiryCheckMillis how often expired offsets and groups are looked for
 * @param maxMetadataChars the longest text beside a committed offset
 * @param memoryBytes the heap for all groups of one broker
 */
public record GroupLimits(long retentionMillis, long expiryCheckMillis, int maxMetadataChars, long memoryBytes) {
    public static final int MAX_ID_CHARS = 1_000;

    /** For one group's members, and again for its offsets. A change to all of either must fit into one write. */
    public static final long MAX_GROUP_BYTES = 15 << 20;
}
