package io.highwater.broker.node;

import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.ClusterImage;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Component;

/** The newest image that every loop has acted on, which is what clients and operators are told. */
@Component
final class AppliedImages implements ImageSource {
    private final NavigableMap<Long, CompletableFuture<ClusterImage>> awaited = new TreeMap<>();
    private volatile ClusterImage image = ClusterImage.EMPTY;

    @Override
    public ClusterImage image() {
        return image;
    }

    synchronized CompletableFuture<ClusterImage> at(long version) {
        return image.version() >= version
                ? CompletableFuture.completedFuture(image)
                // A copy, so that one caller's timeout does not fail the others.
                : awaited.computeIfAbsent(version, key -> new CompletableFuture<>())
                        .copy();
    }

    void publish(ClusterImage next) {
        List<CompletableFuture<ClusterImage>> reached;
        synchronized (this) {
            if (next.version() <= image.version()) {
                return;
            }
            image = next;
            Map<Long, CompletableFuture<ClusterImage>> due = awaited.headMap(next.version(), true);
            reached = List.copyOf(due.values());
            due.clear();
        }
        reached.forEach(waiter -> waiter.complete(next));
    }
}
