package io.highwater.broker.wire.transport;

import org.jspecify.annotations.Nullable;

/** Tells whether a connection has moved between two inspections, which is what entitles it to memory that others want. */
final class Progress {
    /**
     * A request must fill this part of its buffer from one inspection to the next. At a slower pace it would take longer
     * than the 30 s for which clients wait by default.
     */
    private static final int FILL_FRACTION = 32;

    private int arrivedBytes = -1;
    private @Nullable Exchange oldest;

    /** Its request is complete, or it is not the client's fault that nothing arrives. */
    void excuse() {
        arrivedBytes = -1;
    }

    /** Whether a request that is partly read has hardly grown since the last call. */
    boolean arrivesSlowly(int nowArrivedBytes, int bufferBytes) {
        boolean slow = arrivedBytes >= 0
                && bufferBytes > FrameReader.FREE_BYTES
                && nowArrivedBytes - arrivedBytes < bufferBytes / FILL_FRACTION;
        arrivedBytes = bufferBytes == 0 ? -1 : nowArrivedBytes;
        return slow;
    }

    /** The oldest unanswered request, if it is still the one of the last call. */
    @Nullable
    Exchange stillAwaited(@Nullable Exchange request) {
        boolean same = request != null && request.equals(oldest);
        oldest = request;
        return same ? request : null;
    }
}
