package io.highwater.metadata.status;

/** Why a replica is outside its ISR. */
public enum OutOfSyncReason {
    BROKER_DOWN,
    BROKER_STOPPING,
    NO_LEADER,
    NOT_CONNECTED,
    CATCHING_UP,
    /** A move has added it, and it is copying the log. */
    MOVING_IN,
    ON_PROBATION,
    DISK_FULL,
    DAMAGED
}
