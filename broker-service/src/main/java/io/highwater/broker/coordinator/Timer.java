package io.highwater.broker.coordinator;

/** Runs its action once for each time that it is set and left to expire, up to some tens of milliseconds late. */
public interface Timer {
    /** Replaces any earlier deadline. Cheap enough for every heartbeat. */
    void set(long delayMillis);

    void cancel();

    boolean isSet();
}
