package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** Which member holds each partition, as the members themselves are told. Two holders at once fail the round. */
final class Ownership {
    private final int partitions;
    private final Map<TopicPartition, Integer> owners = new HashMap<>();
    private int expectedMembers;
    private CompletableFuture<Long> settled = new CompletableFuture<>();

    Ownership(int partitions) {
        this.partitions = partitions;
    }

    /** Completes with the time at which this many members share all partitions, none holding two more than another. */
    synchronized CompletableFuture<Long> whenSharedBy(int members) {
        expectedMembers = members;
        settled = new CompletableFuture<>();
        return settled;
    }

    synchronized void took(int member, Collection<TopicPartition> taken, long nowNanos) {
        for (TopicPartition partition : taken) {
            Integer other = owners.put(partition, member);
            if (other != null) {
                throw new BenchmarkFailure("Members " + other + " and " + member + " both hold " + partition);
            }
        }
        if (owners.size() == partitions && even()) {
            settled.complete(nowNanos);
        }
    }

    synchronized void gaveUp(int member, Collection<TopicPartition> released) {
        released.forEach(partition -> owners.remove(partition, member));
    }

    synchronized void fail(Throwable cause) {
        settled.completeExceptionally(cause);
    }

    private boolean even() {
        var shares = owners.values().stream()
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .summaryStatistics();
        return shares.getCount() == expectedMembers && shares.getMax() - shares.getMin() <= 1;
    }
}
