package io.highwater.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.ClusterImage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JVM settles how long it remembers names at its first look-up, so this needs a JVM of its own. */
class NameLookUpTest {
    @Test
    void aServiceForgetsAnUnknownNameAtOnceAndAnOldAddressSoon(@TempDir Path directory) throws Exception {
        Path output = directory.resolve("output");
        Process service = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.net.hosts.file=" + Files.createFile(directory.resolve("hosts")),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Service.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(service.waitFor(3, TimeUnit.MINUTES)).isTrue();
            assertThat(service.exitValue()).as("%s", Files.readString(output)).isZero();
        } finally {
            service.destroyForcibly();
        }
    }

    static final class Service {
        /** Half of the time for which a JVM remembers an address by default. */
        private static final Duration SOON = Duration.ofSeconds(15);

        private Service() {}

        public static void main(String[] args) throws IOException {
            Path hosts = Path.of(System.getProperty("jdk.net.hosts.file"));
            ImageSource noImage = () -> ClusterImage.EMPTY;
            new TestService(noImage).close();

            assertThatThrownBy(Service::addressOfPeer).isInstanceOf(UnknownHostException.class);
            Files.writeString(hosts, "127.0.0.2 peer.test\n");
            assertThat(addressOfPeer()).isEqualTo("127.0.0.2");

            Files.writeString(hosts, "127.0.0.3 peer.test\n");
            await().atMost(SOON).until(() -> addressOfPeer().equals("127.0.0.3"));
        }

        private static String addressOfPeer() throws UnknownHostException {
            return InetAddress.getAllByName("peer.test")[0].getHostAddress();
        }
    }
}
