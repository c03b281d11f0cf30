package io.highwater.fuzz;

import java.io.IOException;
import java.util.List;

/** An input is what other brokers say on their streams, between writes, elections and the passing of time. */
final class ReplicationTarget implements Target {
    private final MemoryStore store = new MemoryStore();

    ReplicationTarget() throws IOException {}

    @Override
    public List<byte[]> seeds() {
        return ReplicationSeeds.all();
    }

    @Override
    public void run(byte[] input) {
        play(input);
    }

    ReplicationRun.Reached play(byte[] input) {
        ReplicationRun run = new ReplicationRun(store);
        Step.split(input).forEach(run::take);
        return run.end();
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}
