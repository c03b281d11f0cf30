package io.highwater.broker.coordinator;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.PartitionId;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link CoordinatorState} may use. It changes its memory at once, and writes the records from which a
 * successor would rebuild that change. The records of one operation are committed together or not at all.
 */
public interface CoordinatorContext {
    /** The most that one operation may write, whatever max.message.bytes is. Beyond it the state is dropped. */
    int MAX_WRITE_BYTES = 32 << 20;

    PartitionId partition();

    /** The partition's leader epoch. A state that is loaded again after a failed write has the same one. */
    int epoch();

    ClusterImage image();

    /** The time of timers. It stands still while nothing can be written, so that nobody times out for that. */
    long nowMillis();

    /** The time of day, for what is stored. */
    long wallMillis();

    UUID randomId();

    /**
     * The arrays must not change afterwards. The format version is added here, and checked before a replay.
     *
     * @param key not empty
     * @param value null to delete the key
     */
    void write(byte[] key, byte @Nullable [] value);

    /** Lets what this operation has written so far be committed without the rest, which may then be as large again. */
    void allowSplit();

    /**
     * Holds this operation's answers until the other replicas have confirmed that this broker still leads. Without it,
     * an operation that writes nothing may be answered by a leader that has not yet heard of its successor. Below the
     * minimum ISR nobody can confirm it, and the callers are refused.
     */
    void confirmLeadership();

    /** Runs the action as an operation once all that is written so far is committed; never if the state is dropped. */
    void afterCommit(Runnable action);

    /** A timer that is not set yet. Its action runs as an operation. */
    Timer timer(Runnable action);

    /**
     * The way back in for the result of outside work. The consumer may be called on any thread; the action then runs
     * as an operation, unless this state has been dropped.
     */
    <T> Consumer<T> callback(Consumer<T> action);
}
