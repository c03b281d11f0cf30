package io.highwater.metadata;

/** Why a broker or a partition changed. It is stored with the change and shown to operators. */
public enum ChangeReason {
    BROKER_REGISTERED,
    BROKER_UP,
    BROKER_DOWN,
    BROKER_SILENT,
    BROKER_STOPPING,
    DISK_REPLACED,
    METADATA_RESTORED,
    DRAIN_STARTED,
    DRAIN_UNDONE,
    REPLICA_DAMAGED,
    FOLLOWER_CAUGHT_UP,
    FOLLOWER_LAGGING,
    FOLLOWER_SLOW,
    FOLLOWER_DISK_FULL,
    LEADER_DISK_SLOW,
    LEADER_DISK_FULL,
    LEADER_CUT_OFF,
    PROPOSAL_WITHDRAWN,
    MIN_ISR_CHANGED,
    PREFERRED_LEADER,
    ELECTION_REQUESTED,
    /** The ISR was empty, and the leader was chosen from the ELR by what its members said of their logs. */
    LOGS_COMPARED,
    UNCLEAN_ELECTION,
    /** A move was ordered, given a new target, or told to go back. */
    MOVE_REQUESTED,
    /** The new replicas were added, and begin to copy. */
    MOVE_STARTED,
    MOVE_RATE_CHANGED,
    /** The leader is to be removed, so it is asked to hand over, or has done so. */
    MOVE_HANDOVER,
    /** New replicas that the move no longer wants were removed. */
    MOVE_REPLICAS_DROPPED,
    MOVE_FINISHED,
    MOVE_CANCELLED
}
