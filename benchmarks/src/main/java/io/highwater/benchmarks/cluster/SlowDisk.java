package io.highwater.benchmarks.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes each write to the log and journal files that a running broker has open take five seconds, and leaves its
 * network and heartbeats alone. It needs Linux, strace, and leave to trace the broker.
 */
public final class SlowDisk implements AutoCloseable {
    private static final String CALLS = "write,writev,pwrite64,fsync,fdatasync";

    private final Strace tracer;

    /** Returns once it is in force. */
    public SlowDisk(ProcessHandle broker) {
        List<String> options = new ArrayList<>(List.of("--follow-forks"));
        // Deleted files and sockets are among these links too, so they are read and not followed.
        Commands.run(List.of("find", "/proc/" + broker.pid() + "/fd", "-ignore_readdir_race", "-printf", "%l\\n"))
                .lines()
                .filter(file -> file.endsWith(".log") || file.endsWith(".journal"))
                .forEach(file -> options.add("--trace-path=" + file));
        tracer = new Strace(List.of(broker.pid()), CALLS, Duration.ofSeconds(5), options);
    }

    @Override
    public void close() {
        tracer.close();
    }
}
