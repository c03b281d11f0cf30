package io.highwater.benchmarks.cluster;

import io.highwater.testkit.NodeProcess;

/** What one service holds at one moment. */
public record Vitals(LiveHeap heap, double directBytes, double threads, double files, double series) {
    /** The collection comes first, because it also frees the direct buffers that nothing refers to. */
    public static Vitals of(HighwaterCluster cluster, NodeProcess node) {
        LiveHeap heap = LiveHeap.of(node.pid());
        Exposition meters = cluster.meters(node);
        return new Vitals(
                heap,
                meters.sum("jvm_buffer_memory_used_bytes{id=\"direct\""),
                meters.sum("jvm_threads_live_threads"),
                meters.sum("process_files_open_files"),
                (double) meters.series());
    }
}
