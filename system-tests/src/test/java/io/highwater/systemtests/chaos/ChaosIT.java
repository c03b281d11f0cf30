package io.highwater.systemtests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A short chaos run, through the command that users run. */
@Tag("chaos")
class ChaosIT {
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void nothingIsLostDoubledOrReorderedUnderFaults() throws IOException, InterruptedException {
        Path home = Installation.find().home();
        ProcessBuilder command = new ProcessBuilder(
                        home.resolve("bin/chaos").toString(),
                        "--seed=" + System.getProperty("chaos.seed", "1"),
                        "--duration=90s",
                        "--directory=" + home.resolve("system-tests/target"))
                .redirectErrorStream(true);
        command.environment().put("HIGHWATER_CHAOS_CLASSPATH", System.getProperty("java.class.path"));
        Process run = command.start();
        try {
            List<String> lines = new ArrayList<>();
            run.inputReader().lines().forEach(line -> {
                System.out.println(line);
                lines.add(line);
            });

            assertThat(run.waitFor()).as(String.join("\n", lines)).isZero();
            assertThat(lines).anyMatch(line -> line.contains("PASSED"));
        } finally {
            run.destroy();
        }
    }
}
