package io.highwater.metadata;

/** Why a broker or a partition changed. It is stored with the change and shown to operators. */
public enum ChangeReason {
    BROKER_REGISTERED,
    BROKER_UP,
    BROKER_DOWN,
    BROKER_SILENT,
    BROKER_STOPPING,
    DISK_REPLACED,
    REPLICA_DAMAGED,
    FOLLOWER_CAUGHT_UP,
    FOLLOWER_LAGGING,
    FOLLOWER_SLOW,
    LEADER_DISK_SLOW,
    LEADER_CUT_OFF,
    PROPOSAL_WITHDRAWN,
    MIN_ISR_CHANGED,
    PREFERRED_LEADER,
    ELECTION_REQUESTED,
    /** The ISR was empty, and the leader was chosen from the ELR by what its members said of their logs. */
    LOGS_COMPARED,
    UNCLEAN_ELECTION
}
