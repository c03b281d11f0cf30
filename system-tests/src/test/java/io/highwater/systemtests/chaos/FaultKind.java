package io.highwater.systemtests.chaos;

import java.util.Locale;

/** The faults that a schedule draws from. */
enum FaultKind {
    KILL_LEADER(Scope.BROKER),
    KILL_BROKER(Scope.BROKER),
    RESTART_LEADER(Scope.BROKER),
    STOP_LEADER(Scope.BROKER),
    FREEZE_LEADER(Scope.BROKER),
    FREEZE_BROKER(Scope.BROKER),
    WIPE_LEADER(Scope.BROKER),
    KILL_CONTROLLER(Scope.CONTROLLER),
    RESTART_CONTROLLER(Scope.CONTROLLER),
    STOP_CONTROLLER(Scope.CONTROLLER),
    FREEZE_CONTROLLER(Scope.CONTROLLER),
    WIPE_CONTROLLER(Scope.CONTROLLER),
    KILL_ALL_CONTROLLERS(Scope.CLUSTER),
    KILL_EVERYTHING(Scope.CLUSTER),
    KILL_EVERYTHING_AND_WIPE_LEADER(Scope.CLUSTER),
    ISOLATE_LEADER(Scope.NETWORK),
    ISOLATE_CONTROLLER(Scope.NETWORK),
    UNPLUG_BROKER(Scope.NETWORK),
    CUT_LINK(Scope.NETWORK),
    CUT_PACKETS_ONE_WAY(Scope.NETWORK),
    CUT_CALLS_ONE_WAY(Scope.NETWORK),
    CUT_LEADER_FROM_FOLLOWERS(Scope.NETWORK),
    CUT_LEADER_FROM_CONTROLLERS(Scope.NETWORK),
    CUT_BROKERS_FROM_CONTROLLERS(Scope.NETWORK);

    /** What a fault takes for itself: one broker, one controller, every process, or none. */
    enum Scope {
        BROKER,
        CONTROLLER,
        CLUSTER,
        NETWORK
    }

    final Scope scope;

    FaultKind(Scope scope) {
        this.scope = scope;
    }

    boolean wipesBroker() {
        return this == WIPE_LEADER || this == KILL_EVERYTHING_AND_WIPE_LEADER;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
