package io.highwater.systemtests.runbook;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Takes all of a {@link SmallDisk}, and a hundred times a second whatever has been freed, until it is closed. */
final class DiskFiller implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final byte[] zeros = new byte[1 << 20];
    private final Path file;
    private final OutputStream out;
    private volatile boolean full;

    /** Returns once a write has been refused. */
    DiskFiller(Path directory) throws IOException {
        assertThat(Files.getFileStore(directory).getTotalSpace()).isLessThanOrEqualTo(1L << 30);
        file = directory.resolve("runaway.txt");
        out = new FileOutputStream(file.toFile());
        thread.scheduleWithFixedDelay(this::fill, 0, 10, TimeUnit.MILLISECONDS);
        eventually(() -> assertThat(full).isTrue());
    }

    private void fill() {
        try {
            while (true) {
                out.write(zeros);
            }
        } catch (IOException noSpace) {
            full = true;
        }
    }

    @Override
    public void close() throws IOException {
        thread.shutdown();
        out.close();
        Files.delete(file);
    }
}
