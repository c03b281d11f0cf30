package io.highwater.systemtests.launcher;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Processes;
import io.highwater.testkit.TemporaryCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbandonedClusterIT {

    @Test
    void aTemporaryClusterDisappearsWhenTheJvmThatStartedItIsKilled(@TempDir Path temp) throws Exception {
        Process owner = startOwner(temp);
        List<ProcessHandle> nodes;
        try {
            String directory = owner.inputReader()
                    .lines()
                    .filter(line -> line.startsWith(temp.toString()))
                    .findFirst()
                    .orElseThrow();
            nodes = LocalCluster.in(Path.of(directory)).nodes().stream()
                    .map(node -> ProcessHandle.of(node.pid()).orElseThrow())
                    .toList();
            assertThat(Path.of(directory, "broker-1", "tmp")).isDirectoryContaining("glob:**/tomcat*");
        } finally {
            owner.destroyForcibly();
        }

        eventually(() -> assertThat(temp).isEmptyDirectory());
        assertThat(nodes)
                .hasSize(3)
                .allSatisfy(node -> assertThat(node.info().commandLine()).isEmpty());
    }

    @Test
    void aJvmThatIsKilledWhileItStartsAClusterLeavesNoProcessAndNoFile(@TempDir Path temp) throws Exception {
        Process owner = startOwner(temp);
        List<ProcessHandle> started;
        try {
            // The watchdog, and the first JVM, whose id is written down nowhere.
            do {
                assertThat(owner.isAlive()).isTrue();
                started = owner.children().toList();
            } while (started.stream().noneMatch(child -> commandLine(child).contains("-Dcluster.directory=")));
            // It would otherwise end by itself in a moment.
            started.stream()
                    .filter(child -> commandLine(child).contains("-Dcluster.directory="))
                    .forEach(child -> Processes.signal(child, "STOP"));
        } finally {
            owner.destroyForcibly();
        }

        for (ProcessHandle child : started) {
            eventually(() -> assertThat(commandLine(child)).isEmpty());
        }
        assertThat(temp).isEmptyDirectory();
    }

    private static String commandLine(ProcessHandle process) {
        return process.info().commandLine().orElse("");
    }

    private static Process startOwner(Path temp) throws IOException {
        return new ProcessBuilder(
                        Processes.java(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Owner.class.getName(),
                        temp.toString())
                .redirectErrorStream(true)
                .start();
    }

    /** A test that never gets to close its cluster. */
    static final class Owner {
        public static void main(String[] arguments) throws InterruptedException {
            ClusterOptions options = ClusterOptions.defaults().brokers(1).under(Path.of(arguments[0]));
            System.out.println(TemporaryCluster.start(options).directory());
            Thread.currentThread().join();
        }
    }
}
