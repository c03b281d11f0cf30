package io.highwater.benchmarks.offences;

import io.highwater.benchmarks.cluster.Patience;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Many connections, which end together. */
final class Crowd implements AutoCloseable {
    private final Target target;
    private final List<Peer> peers = new ArrayList<>();
    private final List<CompletableFuture<?>> threads = new ArrayList<>();

    Crowd(Target target) {
        this.target = target;
    }

    Peer connect() {
        Peer peer = new Peer(target);
        peers.add(peer);
        return peer;
    }

    /** For a connection that may block. Its work must end once it is closed. */
    void start(Consumer<Peer> work) {
        Peer peer = connect();
        threads.add(CompletableFuture.runAsync(() -> work.accept(peer), task -> new Thread(task).start()));
    }

    @Override
    public void close() {
        peers.forEach(Peer::close);
        threads.forEach(thread -> Patience.get("an offender to end", thread));
    }
}
