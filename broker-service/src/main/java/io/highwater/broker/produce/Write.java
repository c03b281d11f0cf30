package io.highwater.broker.produce;

import io.highwater.broker.route.LeaderHint;
import io.highwater.broker.route.TopicRef;
import io.highwater.metadata.Refusal;
import io.highwater.storage.Appended;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One batch of a produce request, and what became of it. */
public final class Write {
    private final TopicRef topic;
    private final int partition;
    private final ByteBuffer bytes;
    private final int sizeBytes;

    private @Nullable Appended appended;
    private long logStartOffset = -1;
    private @Nullable Refusal refusal;
    private @Nullable LeaderHint hint;

    public Write(TopicRef topic, int partition, ByteBuffer bytes) {
        this.topic = topic;
        this.partition = partition;
        this.bytes = bytes;
        this.sizeBytes = bytes.remaining();
    }

    public TopicRef topic() {
        return topic;
    }

    public int partition() {
        return partition;
    }

    public int sizeBytes() {
        return sizeBytes;
    }

    /** Null if the write was refused. */
    public @Nullable Appended appended() {
        return appended;
    }

    public long logStartOffset() {
        return logStartOffset;
    }

    public @Nullable Refusal refusal() {
        return refusal;
    }

    public @Nullable LeaderHint hint() {
        return hint;
    }

    /** A write that is refused before it is submitted goes no further. */
    public void refuse(Refusal why) {
        refusal = why;
    }

    void redirect(@Nullable LeaderHint to) {
        hint = to;
    }

    void succeed(Appended where, long startOffset) {
        appended = where;
        logStartOffset = startOffset;
    }

    ByteBuffer bytes() {
        return bytes;
    }
}
