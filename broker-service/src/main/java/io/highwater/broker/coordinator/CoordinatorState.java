package io.highwater.broker.coordinator;

import io.highwater.metadata.ClusterImage;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The state of one partition of an internal topic, for as long as this broker leads it and every write succeeds. Then
 * it is thrown away whole, so it never has to undo anything. It is made from a {@link CoordinatorContext}, and called
 * only on the partition's loop, one call at a time.
 */
public interface CoordinatorState {
    /**
     * Takes a stored record, in log order, before {@link #loaded}. Compaction may have removed any record but the last
     * of its key. The buffers are valid only during the call. What this state writes itself is not replayed to it.
     *
     * @param value null for a deleted key
     */
    void replay(ByteBuffer key, @Nullable ByteBuffer value);

    /** The whole log is replayed and committed. Runs as an operation: it may write and set timers, but not refuse. */
    void loaded();

    /** The cluster's metadata has changed since {@link #loaded} or the last call. Runs as an operation. */
    default void imageChanged(ClusterImage previous, ClusterImage image) {}

    /** The state is dropped, loaded or not. Its timers are dead and its open answers refused; it may not write. */
    default void unloaded() {}
}
