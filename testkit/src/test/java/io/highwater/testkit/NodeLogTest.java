package io.highwater.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeLogTest {

    @Test
    void theCauseIsThisRunsErrorWithoutStackFramesOrTheChatterAfterIt(@TempDir Path temp) throws IOException {
        String earlierRun = "10:00 ERROR 7 An old problem\n";
        String thisRun = "11:00 ERROR 8 The disk is full\n\tat some.Frame(Frame.java:1)\n"
                + "11:01  INFO 8 Closing\n".repeat(50);
        Path file = Files.writeString(temp.resolve("log.txt"), earlierRun + thisRun);

        assertThat(new NodeLog(file).cause(earlierRun.length())).isEqualTo("  11:00 ERROR 8 The disk is full");
    }
}
