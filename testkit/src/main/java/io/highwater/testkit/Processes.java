package io.highwater.testkit;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts and recognises operating-system processes, on Linux and macOS. */
public final class Processes {
    // macOS has no setsid; there, ignoring the terminal's signals is what lets a process outlive it.
    private static final String DETACH =
            "trap '' HUP INT TSTP; if command -v setsid >/dev/null 2>&1; then exec setsid \"$@\"; fi; exec \"$@\"";

    private Processes() {}

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** A process that outlives its parent's terminal and process group. It keeps the id that it starts with. */
    public static ProcessBuilder detached(List<String> command) {
        List<String> wrapped = new ArrayList<>(List.of("/bin/sh", "-c", DETACH, "sh"));
        wrapped.addAll(command);
        return new ProcessBuilder(wrapped).redirectErrorStream(true);
    }

    /** Runs a command to its end, and fails with its output unless it succeeds. */
    static void run(String failure, List<String> command) {
        Io.run(failure, () -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.waitFor() != 0) {
                throw new ClusterException(failure + ":\n" + output.strip());
            }
        });
    }

    public static void signal(ProcessHandle process, String signal) {
        run(
                "Cannot send SIG" + signal + " to process " + process.pid(),
                List.of("/bin/sh", "-c", "kill -" + signal + " " + process.pid()));
    }

    static boolean mentions(ProcessHandle process, String text) {
        return process.info().commandLine().orElse("").contains(text);
    }
}
