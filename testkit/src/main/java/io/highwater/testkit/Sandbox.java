package io.highwater.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A new directory and free ports for one cluster. When it is closed, or this JVM ends in any way, the cluster in it
 * is killed and the directory is deleted.
 */
public final class Sandbox implements AutoCloseable {
    private final Path directory;
    private final PortLease lease;
    private final Process watchdog;

    private Sandbox(Path directory, PortLease lease, Process watchdog) {
        this.directory = directory;
        this.lease = lease;
        this.watchdog = watchdog;
    }

    public static Sandbox under(Path parent) {
        return Io.call("Cannot make a directory in " + parent, () -> {
            PortLease lease = PortLease.take();
            Path directory = Files.createTempDirectory(Files.createDirectories(parent.toAbsolutePath()), "highwater-");
            // The shell waits for the end of its input, which comes even if this JVM is killed, as no hook does.
            Process watchdog = Processes.detached(List.of(
                            "/bin/sh",
                            "-c",
                            "read -r line; exec \"$@\"",
                            "highwater-watchdog",
                            Processes.java(),
                            "-cp",
                            Installation.ownClassPath().toString(),
                            Sweep.class.getName(),
                            directory.toString()))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return new Sandbox(directory, lease, watchdog);
        });
    }

    public Path directory() {
        return directory;
    }

    public Ports ports() {
        return lease.ports();
    }

    @Override
    public void close() {
        try (lease) {
            Sweep.main(directory.toString());
            watchdog.destroyForcibly();
        }
    }

    /** What the watchdog runs. */
    static final class Sweep {
        private Sweep() {}

        public static void main(String... arguments) {
            Path directory = Path.of(arguments[0]);
            // Killing needs no jars, so any installation does.
            LocalCluster cluster = new LocalCluster(new Installation(directory), directory, List.of());
            if (cluster.exists()) {
                cluster.kill();
            }
            // A JVM that was killed in the middle of starting a process has left no record of it.
            Io.await(Readiness.START_LIMIT, () -> {
                List<ProcessHandle> strays = ProcessHandle.allProcesses()
                        .filter(process -> Processes.mentions(process, cluster.marker()))
                        .toList();
                strays.forEach(ProcessHandle::destroyForcibly);
                return strays.isEmpty();
            });
            Io.delete(directory);
        }
    }
}
