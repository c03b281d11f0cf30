package io.highwater.metadata.status;

/** Why a replica is outside its ISR. */
public enum OutOfSyncReason {
    BROKER_DOWN,
    BROKER_STOPPING,
    NO_LEADER,
    NOT_CONNECTED,
    CATCHING_UP,
    ON_PROBATION,
    DAMAGED
}
