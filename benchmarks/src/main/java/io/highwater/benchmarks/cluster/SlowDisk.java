package io.highwater.benchmarks.cluster;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes each write to the log and journal files that a running broker has open take five seconds, and leaves its
 * network and heartbeats alone. It needs Linux, strace, and leave to trace the broker.
 */
public final class SlowDisk implements AutoCloseable {
    private static final String CALLS = "write,writev,pwrite64,fsync,fdatasync";

    private final Process tracer;

    /** Returns once it is in force. */
    public SlowDisk(ProcessHandle broker) {
        List<String> command = new ArrayList<>(List.of("strace", "--follow-forks", "--output=/dev/null"));
        command.addAll(
                List.of("--trace=" + CALLS, "--inject=" + CALLS + ":delay_enter=5s", "--attach=" + broker.pid()));
        // Deleted files and sockets are among these links too, so they are read and not followed.
        Commands.run(List.of("find", "/proc/" + broker.pid() + "/fd", "-ignore_readdir_race", "-printf", "%l\\n"))
                .lines()
                .filter(file -> file.endsWith(".log") || file.endsWith(".journal"))
                .forEach(file -> command.add("--trace-path=" + file));
        try {
            tracer = new ProcessBuilder(command).start();
            BufferedReader messages = tracer.errorReader(StandardCharsets.UTF_8);
            String first = String.valueOf(messages.readLine());
            if (!first.contains("attached")) {
                tracer.destroy();
                throw new BenchmarkFailure("strace cannot slow the broker's disk: " + first);
            }
        } catch (IOException e) {
            throw new BenchmarkFailure("A slow disk needs strace", e);
        }
    }

    @Override
    public void close() {
        // The kernel lets go of the broker's threads when the tracer ends.
        tracer.destroyForcibly();
        Patience.get("strace to end", tracer.onExit());
    }
}
