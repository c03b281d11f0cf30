package io.highwater.systemtests.launcher;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.TemporaryCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbandonedClusterIT {

    @Test
    void aTemporaryClusterDisappearsWhenTheJvmThatStartedItIsKilled(@TempDir Path temp) throws Exception {
        Process owner = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Owner.class.getName(),
                        temp.toString())
                .redirectErrorStream(true)
                .start();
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
        } finally {
            owner.destroyForcibly();
        }

        eventually(() -> assertThat(temp).isEmptyDirectory());
        assertThat(nodes)
                .hasSize(3)
                .allSatisfy(node -> assertThat(node.info().commandLine()).isEmpty());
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
