package io.highwater.benchmarks.ceiling;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.testkit.Processes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The {@link DiscardServer} in a process and a session of its own, as the brokers are. */
public final class Ceiling implements AutoCloseable {
    private final Process process;

    public Ceiling() throws IOException {
        process = Processes.detached(List.of(
                        Processes.java(),
                        "-Xmx64m",
                        "-XX:MaxDirectMemorySize=256m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        DiscardServer.class.getName()))
                .redirectErrorStream(false)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Waits until it listens, and returns its bootstrap servers. Call it once. */
    public String awaitAddresses() throws IOException {
        String addresses = process.inputReader(StandardCharsets.UTF_8).readLine();
        if (addresses == null) {
            throw new BenchmarkFailure("The ceiling's server did not start");
        }
        return addresses;
    }

    @Override
    public void close() {
        process.destroyForcibly();
        Patience.get("the ceiling's server to end", process.onExit());
    }
}
