package io.highwater.broker.groups;

import java.util.Map;

/** Makes the memberships of one protocol. One instance serves every loop, so it holds settings and nothing else. */
public interface GroupProtocol<M extends Membership> {
    GroupType type();

    Class<M> membershipClass();

    /**
     * Makes a group's membership, for a first join or after a change of coordinator. It may write and set timers.
     *
     * @param stored the last value of every key that was put and not removed; empty for a new membership
     */
    M open(GroupContext context, Map<String, byte[]> stored);
}
