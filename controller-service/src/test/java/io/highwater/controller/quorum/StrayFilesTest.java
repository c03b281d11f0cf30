package io.highwater.controller.quorum;

import static io.highwater.controller.Fixtures.creation;
import static io.highwater.controller.quorum.Controllers.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StrayFilesTest {
    @Test
    void straysInEveryDirectoryDoNoHarmAndComeToNone(@TempDir Path temp) throws IOException {
        try (Controllers controllers = new Controllers(temp)) {
            controllers.snapshotEveryEntries = 2;
            controllers.startAll(1);
            controllers.startBroker(1);
            controllers.send(creation("before", 1, 1));
            eventually(() -> assertThat(controllers.files(1, "snapshot.")).isNotEmpty());
            controllers.stop(1);
            Path segments = controllers.segments(1);
            String open = controllers.files(1, "log_inprogress").get(0);
            Files.copy(segments.resolve(open), segments.resolve(open + ".bak"));
            List<Path> strays = scatterStrays(controllers.settings(1).dataDir());

            controllers.start(1);
            for (int i = 0; i < 8; i++) {
                controllers.send(creation("after-" + i, 1, 1));
            }
            controllers.stop(1);
            controllers.start(1);

            assertThat(controllers.image().topics())
                    .extracting(Topic::name)
                    .hasSize(9)
                    .contains("before");
            assertThat(controllers.failures).isEmpty();
            assertThat(strays)
                    .hasSizeGreaterThan(20)
                    .allSatisfy(stray -> assertThat(stray).existsNoFollowLinks());
            assertThat(controllers.files(1, "stray-"))
                    .singleElement()
                    .asString()
                    .endsWith(open + ".bak");
        }
    }

    private static List<Path> scatterStrays(Path root) throws IOException {
        List<Path> strays = new ArrayList<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path directory : all.filter(Files::isDirectory).toList()) {
                strays.add(Files.createFile(
                        Files.createDirectory(directory.resolve("lost+found")).resolve("#12")));
                strays.add(Files.writeString(directory.resolve("log_inprogress_notes"), "x"));
                strays.add(Files.writeString(directory.resolve("store.properties"), "x"));
                // Nobody can open it, not even root.
                strays.add(Files.createSymbolicLink(directory.resolve("loop"), directory.resolve("loop")));
            }
        }
        return strays;
    }
}
