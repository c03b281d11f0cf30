package io.highwater.broker.groups.classic;

import java.util.function.BooleanSupplier;

/**
 * A request to join a group's next generation.
 *
 * @param memberId empty for a client that has none yet
 * @param asksForIdFirst whether the client can be given its id and told to come back with it, so that a lost reply
 *     leaves no member behind that nobody speaks for
 * @param canSkipAssignment whether a leader can be told not to assign
 * @param connected whether an answer could still reach the client
 */
public record Join(
        String memberId,
        String protocolType,
        Profile profile,
        boolean asksForIdFirst,
        boolean canSkipAssignment,
        BooleanSupplier connected) {}
