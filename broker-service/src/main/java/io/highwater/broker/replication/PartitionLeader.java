package io.highwater.broker.replication;

/** A partition that this broker leads, as clients may use it. Its watchers run a last time when the leadership ends. */
public interface PartitionLeader extends ReadableReplica {

    /** False until the high watermark has reached this epoch's start; before that it may be behind a predecessor's. */
    boolean highWatermarkCurrent();
}
