package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static io.highwater.storage.SimulatedStore.B;
import static io.highwater.storage.SimulatedStore.DATA;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DirectoryTest {
    private final SimulatedStore broker = new SimulatedStore(1);

    @BeforeEach
    void start() throws IOException {
        broker.start().write(A, 0, "a");
        broker.store.close();
    }

    private void write(Path directory, String name, String text) throws IOException {
        broker.disk.createDirectories(directory);
        SmallFiles.replace(broker.disk, directory, name, StandardCharsets.UTF_8.encode(text));
    }

    private void assertRefusedUntouched(String words) {
        long before = broker.disk.operations();
        assertThatThrownBy(broker::start).isInstanceOf(IOException.class).hasMessageContaining(words);
        assertThat(broker.disk.operations()).isEqualTo(before);
    }

    @Test
    void anotherBrokerOrClusterIsRefusedByName() throws IOException {
        broker.owner = new StoreOwner("cluster", 2);
        assertRefusedUntouched("belongs to broker 1 of cluster cluster, but this is broker 2");
        broker.owner = new StoreOwner("other", 1);
        assertRefusedUntouched("this is broker 1 of cluster other");

        broker.owner = SimulatedStore.OWNER;
        assertThat(broker.start().values(A)).containsExactly("a");
    }

    @Test
    void aControllersDirectoryIsRefusedByName() throws IOException {
        broker.disk.delete(DATA);
        write(DATA, "controller.properties", "format=1\n");

        assertRefusedUntouched(DATA + " belongs to a controller");
    }

    @Test
    void aNewerFormatIsRefusedByName() throws IOException {
        write(DATA, Identity.FILE, "format-version=3\n");

        assertRefusedUntouched("format version 3");
    }

    @Test
    void anOlderFormatIsRaisedSoThatItsReleaseRefusesWhatIsWrittenNext() throws IOException {
        UUID before = broker.store.directoryId();
        String today = new String(broker.disk.content(DATA.resolve(Identity.FILE)), ISO_8859_1);
        write(DATA, Identity.FILE, today.replace("format-version=2", "format-version=1"));

        assertThat(broker.start().values(A)).containsExactly("a");

        assertThat(broker.store.directoryId()).isEqualTo(before);
        assertThat(Identity.read(broker.disk, DATA).orElseThrow().formatVersion())
                .isEqualTo(2);
    }

    @Test
    void aGarbledIdentityIsRefusedWithTheRemedyWhichKeepsTheLogs() throws IOException {
        UUID before = broker.store.directoryId();
        write(DATA, Identity.FILE, "format-version=1\n");
        assertRefusedUntouched("remove it");

        broker.disk.delete(DATA.resolve(Identity.FILE));

        assertThat(broker.start().values(A)).containsExactly("a");
        assertThat(broker.store.directoryId()).isNotEqualTo(before);
    }

    @Test
    void theDirectoryIdAndThePinnedHistoryLastUntilTheDirectoryIsWiped() throws IOException {
        UUID id = broker.store.directoryId();
        UUID history = new UUID(3, 4);
        broker.start().store.pinMetadataHistory(history);

        broker.restartAfterPowerCut();

        assertThat(broker.store.directoryId()).isEqualTo(id);
        assertThat(broker.store.metadataHistory()).contains(history);

        broker.store.close();
        broker.disk.delete(DATA);
        broker.start();

        assertThat(broker.store.directoryId()).isNotEqualTo(id);
        assertThat(broker.store.metadataHistory()).isEmpty();
    }

    @Test
    void strayFilesDoNoHarmAndComeToNone() throws IOException {
        write(DATA.resolve("lost+found"), "#12", "x");
        write(DATA, "notes.txt", "x");
        write(DATA, B.toString(), "a file with a partition's name");
        write(DATA.resolve(A.toString()), "99999999999999999999.log", "x");
        write(DATA.resolve(A.toString()), "copy.log", "x");
        write(DATA.resolve(A.topicId() + "-77"), "05000000000000000000.start", "beyond any offset");

        broker.start().truncate(A, 0);

        assertThat(broker.partitions()).containsExactly(A);
        assertThat(broker.log(A).damaged()).isFalse();
        assertThat(broker.disk.list(DATA)).contains("lost+found", "notes.txt");
        assertThat(broker.files(A, ".log")).hasSize(2);
    }

    @Test
    void straysOutlastRestartsARepairAndTheDeletionOfTheirLog() throws IOException {
        Path log = DATA.resolve(A.toString());
        String journal = broker.journalFile().getFileName().toString();
        List<Path> strays = List.of(
                DATA.resolve(journal.replace(".journal", " copy.journal")),
                DATA.resolve("controller.properties"),
                log.resolve("lost+found").resolve("#12"),
                log.resolve("mine.compacting"),
                log.resolve("mine.set-aside"),
                log.resolve("0".repeat(20) + ".log.bak"),
                log.resolve("0".repeat(20) + ".timeindex"));
        broker.disk.syncDirectory(DATA);
        for (Path stray : strays) {
            write(stray.getParent(), stray.getFileName().toString(), "x");
        }
        broker.start().log(A).configure(LogSettings.KEEP_ALL.withSegmentBytes(5_000));
        broker.fill(A, 12);
        broker.idle();
        broker.disk.shorten(broker.files(A, ".log").get(1), 9);
        broker.restartAfterPowerCut();
        broker.repair(A);
        broker.log(A).discardSetAside();

        broker.shard(A).delete(broker.log(A));
        broker.idle();
        broker.restartAfterPowerCut();

        assertThat(broker.partitions()).isEmpty();
        assertThat(strays).allMatch(broker.disk::exists);
        assertThat(broker.disk.list(log)).hasSize(5);
        broker.write(A, 0, "anew");
        broker.restartCleanly();
        assertThat(broker.values(A)).containsExactly("anew");
    }

    @Test
    void segmentsThatWereCopiedInAreKeptButNotTrusted() throws IOException {
        Path segment = broker.files(A, ".log").get(0);
        Path directory = DATA.resolve(B.toString());
        broker.disk.createDirectories(directory);
        SmallFiles.replace(
                broker.disk, directory, segment.getFileName().toString(), SmallFiles.read(broker.disk, segment));

        broker.start();

        assertThat(broker.log(B).damaged()).isTrue();
        assertThat(broker.values(B)).containsExactly("a");
    }
}
