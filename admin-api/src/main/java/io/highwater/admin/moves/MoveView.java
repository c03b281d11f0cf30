package io.highwater.admin.moves;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition's move. Its bytes are those of all its new replicas, and are null if its leader did not answer.
 *
 * @param reason what it waits for; null while it copies
 */
record MoveView(
        String topic,
        int partition,
        List<Integer> from,
        List<Integer> to,
        List<Integer> adding,
        List<Integer> removing,
        State state,
        @Nullable String reason,
        @Nullable Long bytesTotal,
        @Nullable Long bytesCopied,
        @Nullable Long bytesPerSecond,
        @Nullable Long estimatedSeconds,
        long limitBytesPerSecond) {
    enum State {
        WAITING,
        COPYING,
        FINISHING,
        CANCELLING,
        /** It cannot go on until something is put right. */
        STALLED,
        UNKNOWN
    }
}
