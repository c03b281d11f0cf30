package io.highwater.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Processes;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the jar as the manual says to, and checks that the manual shows what it prints. */
@Tag("long")
@HighwaterTest(brokers = 1)
class DeliveryIT {
    private final LocalCluster cluster;

    DeliveryIT(LocalCluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void aConsumerThatCommitsAndThenCrashesBeforeProcessingSkipsTheRecord() throws Exception {
        assertThat(run("at-most-once")).endsWith("Booked: A B D E\n");
    }

    @Test
    void aConsumerThatProcessesAndThenCrashesBeforeCommittingRepeatsTheRecord() throws Exception {
        assertThat(run("at-least-once")).endsWith("Booked: A B C C D E\n");
    }

    @Test
    void aConsumerThatStoresResultAndOffsetInOneTransactionHasEachEffectOnce() throws Exception {
        assertThat(run("exactly-once"))
                .contains("before database commit. Booked: A B\n", "after database commit. Booked: A B C\n")
                .endsWith("Booked: A B C D E\n");
    }

    @Test
    void aLoopThatWritesResultAndOffsetInOneTransactionHasEachResultOnce() throws Exception {
        assertThat(run("transactional"))
                .contains("before transaction commit. Booked: A B\n", "after transaction commit. Booked: A B C\n")
                .endsWith("Booked: A B C D E\nA reader without read_committed sees: A B C C D E\n");
    }

    private String run(String example) throws Exception {
        Process process = new ProcessBuilder(
                        Processes.java(), "-jar", "target/examples.jar", example, cluster.bootstrapServers())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        assertThat(Files.readString(Path.of("../docs/delivery.md"))).contains(output);
        return output;
    }
}
