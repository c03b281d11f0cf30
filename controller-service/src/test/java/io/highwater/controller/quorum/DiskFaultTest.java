package io.highwater.controller.quorum;

import static io.highwater.controller.Fixtures.creation;
import static io.highwater.controller.quorum.Controllers.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.controller.Fixtures;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

@Tag("long")
class DiskFaultTest {
    private static final int SECTOR = 512;

    @TempDir
    private Path directory;

    private Controllers controllers;

    @BeforeEach
    void prepare() {
        controllers = new Controllers(directory);
    }

    @AfterEach
    void stop() throws IOException {
        controllers.close();
        assertThat(controllers.failures).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"start", "middle", "end"})
    void aLastWriteThatAPowerCutToreIsDropped(String lost) throws IOException {
        Log log = logEndingInALargeEntry();
        int boundary = (log.lastEntry / SECTOR + 1) * SECTOR;
        switch (lost) {
            case "start" -> Arrays.fill(log.bytes, log.lastEntry, boundary, (byte) 0);
            case "middle" -> Arrays.fill(log.bytes, boundary, boundary + SECTOR, (byte) 0);
            default -> Arrays.fill(log.bytes, boundary, log.bytes.length, (byte) 0);
        }
        Files.write(log.file, Arrays.copyOf(log.bytes, 256 << 10));

        controllers.start(1);

        controllers.send(creation("after", 1, 1));
        assertThat(controllers.image().topics()).extracting(Topic::name).containsExactly("kept", "after");
    }

    @Test
    void aFlippedBitInTheLastEntryIsNotTakenForATornWrite() throws IOException {
        Log log = logEndingInALargeEntry();
        log.bytes[log.lastEntry + SECTOR] ^= 1;

        assertRefusedAndLeftAlone(log);
    }

    @Test
    void aLostSectorBeforeAWholeEntryIsNotTakenForATornWrite() throws IOException {
        Log log = logEndingInALargeEntry();
        Arrays.fill(log.bytes, 8, SECTOR, (byte) 0);

        assertRefusedAndLeftAlone(log);
    }

    @Test
    void aPurgedLogWithoutItsSnapshotIsRefused() throws IOException {
        controllers.snapshotEveryEntries = 5;
        controllers.startAll(1);
        purgeFirstSegment(1);
        controllers.stop(1);
        Path snapshots = controllers.segments(1).resolveSibling("sm");
        FileSystemUtils.deleteRecursively(snapshots);
        Files.createDirectory(snapshots);

        assertCannotStart("snapshot of the entries before it is missing");
    }

    @Test
    void everyNewSegmentVoteAndReceivedSnapshotIsSyncedWithItsName() throws IOException {
        controllers.snapshotEveryEntries = 5;
        List<RecordedEvent> syncs;
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withThreshold(Duration.ZERO).withStackTrace();
            recording.start();
            controllers.startAll(3);
            controllers.stop(3);
            purgeFirstSegment(1, 2);
            controllers.start(3);
            eventually(() ->
                    assertThat(controllers.node(3).quorum().image().topic("t0")).isNotNull());
            recording.dump(directory.resolve("syncs.jfr"));
            syncs = RecordingFile.readAllEvents(directory.resolve("syncs.jfr"));
        }
        syncs.sort(Comparator.comparing(RecordedEvent::getStartTime));

        for (int id = 1; id <= 2; id++) {
            String segments = controllers.segments(id).toString();
            // Ratis syncs a new segment's header, and later its first entry. The name must come between the two.
            List<String> paths =
                    syncs.stream().map(sync -> sync.getString("path")).toList();
            String rolled = paths.stream()
                    .filter(path -> path != null && path.matches("\\Q" + segments + "\\E/log_inprogress_[1-9].*"))
                    .findFirst()
                    .orElseThrow();
            List<RecordedEvent> byRatis = syncs.stream()
                    .filter(sync -> rolled.equals(sync.getString("path")) && !calledFrom(sync, "syncChanges"))
                    .toList();
            assertThat(paths.subList(syncs.indexOf(byRatis.get(0)), syncs.indexOf(byRatis.get(1))))
                    .contains(segments);
        }
        assertThat(syncs)
                .anyMatch(sync -> calledFrom(sync, "syncNames") && calledFrom(sync, "requestVote"))
                .anyMatch(sync -> calledFrom(sync, "syncNames") && calledFrom(sync, "vote"))
                .anyMatch(sync -> String.valueOf(sync.getString("path")).matches(".*/tmp/.*/snapshot\\.[0-9_]+"));
    }

    @Test
    void aLeaderWhoseDiskHangsGivesWay() throws Exception {
        controllers.startAll(3);
        controllers.startBroker(1);
        int hung = controllers.active();
        // Opening a pipe, to sync it as a new file of the log, blocks until its other end is opened.
        Path pipe = controllers.segments(hung).resolve("log_999998-999999");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        try {
            controllers.node(hung).loop().submit(creation("stuck", 1, 1));

            eventually(() -> assertThat(controllers.active()).isNotEqualTo(hung));
            assertThat(controllers.send(creation("decided", 1, 1)).topic().name())
                    .isEqualTo("decided");
        } finally {
            new RandomAccessFile(pipe.toFile(), "rw").close();
        }
        eventually(() -> assertThat(controllers.failures).isNotEmpty());
        controllers.stop(hung);
        assertThat(controllers.failures.get(0)).hasMessageContaining("cannot be written");
        controllers.failures.clear();
    }

    private static boolean calledFrom(RecordedEvent sync, String method) {
        return sync.getStackTrace().getFrames().stream()
                .anyMatch(frame -> frame.getMethod().getName().equals(method));
    }

    @SuppressWarnings("ArrayRecordComponent") // The tests damage it in place.
    private record Log(Path file, byte[] bytes, int lastEntry) {}

    private Log logEndingInALargeEntry() throws IOException {
        controllers.startAll(1);
        controllers.startBroker(1);
        controllers.send(creation("kept", 1, 1));
        Path file = controllers
                .segments(1)
                .resolve(controllers.files(1, "log_inprogress").get(0));
        byte[] before = Files.readAllBytes(file);
        controllers.send(bulky("last", new Random(1)));
        controllers.stop(1);
        byte[] bytes = Files.readAllBytes(file);
        return new Log(file, bytes, Arrays.mismatch(before, bytes));
    }

    private void purgeFirstSegment(int... ids) throws IOException {
        controllers.startBroker(1);
        Random random = new Random(1);
        for (int number = 0; number < 30; number++) {
            controllers.send(bulky("t" + number, random));
        }
        eventually(() -> {
            controllers.send(new Command.DeleteTopic(UUID.randomUUID()));
            for (int id : ids) {
                assertThat(controllers.files(id, "log_0-")).isEmpty();
            }
        });
    }

    private static Command.CreateTopic bulky(String name, Random random) {
        String bulk = random.ints(1500, 0, 1_000_000_000)
                .mapToObj(id -> id + ":" + random.nextInt(1_000_000_000))
                .collect(Collectors.joining(","));
        return Fixtures.assigned(name, List.of(List.of(1)), Map.of("leader.replication.throttled.replicas", bulk));
    }

    private void assertRefusedAndLeftAlone(Log log) throws IOException {
        Files.write(log.file, log.bytes);
        assertCannotStart("is damaged at byte");
        assertThat(log.file).hasBinaryContent(log.bytes);
    }

    private void assertCannotStart(String reason) throws IOException {
        controllers.start(1);
        eventually(() -> assertThat(controllers.failures).isNotEmpty());
        assertThat(controllers.failures.remove(0)).hasMessageContaining(reason);
    }
}
