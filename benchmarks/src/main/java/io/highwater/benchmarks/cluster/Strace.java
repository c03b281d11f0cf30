package io.highwater.benchmarks.cluster;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Delays system calls of running threads. It needs Linux, strace, and leave to trace them. */
final class Strace implements AutoCloseable {
    private final Process tracer;

    /** Returns once it is in force for all the ids. */
    Strace(List<Long> ids, String calls, Duration delay, List<String> options) {
        List<String> command = new ArrayList<>(List.of("strace", "--output=/dev/null", "--trace=" + calls));
        command.add("--inject=" + calls + ":delay_enter=" + delay.toMillis() + "ms");
        command.addAll(options);
        ids.forEach(id -> command.add("--attach=" + id));
        try {
            tracer = new ProcessBuilder(command).start();
            BufferedReader messages = tracer.errorReader(StandardCharsets.UTF_8);
            for (int i = 0; i < ids.size(); i++) {
                String message = String.valueOf(messages.readLine());
                if (!message.contains("attached")) {
                    tracer.destroy();
                    throw new BenchmarkFailure("strace cannot slow the broker's disk: " + message);
                }
            }
        } catch (IOException e) {
            throw new BenchmarkFailure("A slow disk needs strace", e);
        }
    }

    boolean isRunning() {
        return tracer.isAlive();
    }

    @Override
    public void close() {
        // The kernel lets go of the threads when the tracer ends.
        tracer.destroyForcibly();
        Patience.get("strace to end", tracer.onExit());
    }
}
