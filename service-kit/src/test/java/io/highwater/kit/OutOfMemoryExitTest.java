package io.highwater.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** In a JVM of its own, without -XX:+ExitOnOutOfMemoryError. */
class OutOfMemoryExitTest {
    @ParameterizedTest
    @ValueSource(strings = {"heap", "direct"})
    void anErrorThatALibraryCatchesAndLogsEndsTheProcess(String kind) throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Exhausting.class.getName(),
                        kind)
                .redirectErrorStream(true)
                .start();

        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).as(output).isEqualTo(OutOfMemoryExit.STATUS);
        assertThat(output).contains("survived", "out of memory");
    }

    static final class Exhausting {
        public static void main(String[] arguments) {
            OutOfMemoryExit.install();
            LoggerFactory.getLogger("library").warn("Another failure is survived", new StackOverflowError());
            try {
                if (arguments[0].equals("heap")) {
                    ByteBuffer.allocate(1 << 30);
                } else {
                    ByteBuffer.allocateDirect(1 << 30);
                }
            } catch (OutOfMemoryError e) {
                LoggerFactory.getLogger("library").trace("Carrying on after {}", "this", new IllegalStateException(e));
            }
        }
    }
}
