package io.highwater.broker.replication;

/** What a producer waits for. */
public enum Acks {
    /** Nothing: the outcome is known once the batch is in the leader's log. */
    NONE,
    /** The leader's sync. */
    LEADER,
    /** The sync of every ISR member. */
    ALL
}
