package io.highwater.benchmarks.cluster;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The few things that only the operating system's own commands can do, on Linux and macOS alike. */
public final class Commands {
    private Commands() {}

    /** Returns once the operating system has written every dirty page. */
    public static void syncDisks() {
        run(List.of("sync"));
    }

    static long residentBytes(ProcessHandle process) {
        return 1024 * Long.parseLong(run(List.of("ps", "-o", "rss=", "-p", Long.toString(process.pid()))));
    }

    static String run(List<String> command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            if (Patience.get(command.get(0), process.onExit()).exitValue() != 0) {
                throw new BenchmarkFailure(command.get(0) + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new BenchmarkFailure("Cannot run " + command.get(0), e);
        }
    }
}
