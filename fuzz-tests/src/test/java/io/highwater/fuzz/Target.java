package io.highwater.fuzz;

import java.io.IOException;
import java.util.List;

/** Something to fuzz. What an input does depends on no earlier one. */
interface Target extends AutoCloseable {
    static Target named(String name) throws IOException {
        return switch (name) {
            case "requests" -> new RequestTarget();
            case "batches" -> new BatchTarget();
            case "replication" -> new ReplicationTarget();
            case "recovery" -> new RecoveryTarget();
            default -> throw new IllegalArgumentException("There is no fuzz target named " + name);
        };
    }

    List<byte[]> seeds() throws IOException;

    /** Whatever it throws is a finding. */
    void run(byte[] input) throws IOException;

    /** Whether the product may log this exception. An IOException is how it tells of damage. */
    default boolean mayLog(Throwable logged) {
        return logged instanceof IOException;
    }

    @Override
    void close() throws IOException;
}
