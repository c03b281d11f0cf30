package io.highwater.storage;

import io.highwater.storage.disk.Disk;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;

/** The file that says in which format a data directory is, whose it is, and which one it is. */
record Identity(StoreOwner owner, UUID directoryId, Optional<UUID> metadataHistory, int formatVersion) {
    static final String FILE = "store.properties";

    /** Covers every file of the store. */
    static final int FORMAT_VERSION = 2;

    Identity(StoreOwner owner, UUID directoryId, Optional<UUID> metadataHistory) {
        this(owner, directoryId, metadataHistory, FORMAT_VERSION);
    }

    /** Empty if the directory has none yet. */
    static Optional<Identity> read(Disk disk, Path dataDir) throws IOException {
        Path path = dataDir.resolve(FILE);
        if (!disk.exists(path)) {
            return Optional.empty();
        }
        ByteBuffer content = SmallFiles.read(disk, path);
        byte[] bytes = new byte[content.remaining()];
        content.get(bytes);
        try {
            Properties values = new Properties();
            values.load(new ByteArrayInputStream(bytes));
            int version = Integer.parseInt(required(values, "format-version"));
            if (version > FORMAT_VERSION) {
                throw new IOException("The data directory " + dataDir + " has format version " + version
                        + ", but this release reads only up to " + FORMAT_VERSION + ". Run a newer release.");
            }
            return Optional.of(new Identity(
                    new StoreOwner(required(values, "cluster-id"), Integer.parseInt(required(values, "broker-id"))),
                    UUID.fromString(required(values, "directory-id")),
                    Optional.ofNullable(values.getProperty("metadata-history")).map(UUID::fromString),
                    version));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    path + " is damaged (" + e.getMessage() + "). Restore it, or remove it if the directory is surely "
                            + "this broker's; the broker then rejoins as a new one.",
                    e);
        }
    }

    private static String required(Properties values, String key) {
        String value = values.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException("it has no " + key);
        }
        return value;
    }

    void write(Disk disk, Path dataDir) throws IOException {
        Properties values = new Properties();
        values.setProperty("format-version", Integer.toString(formatVersion));
        values.setProperty("cluster-id", owner.clusterId());
        values.setProperty("broker-id", Integer.toString(owner.brokerId()));
        values.setProperty("directory-id", directoryId.toString());
        metadataHistory.ifPresent(history -> values.setProperty("metadata-history", history.toString()));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        values.store(text, null);
        // Without the comment that holds the date, equal runs of a simulation write equal bytes.
        String lines = text.toString(StandardCharsets.ISO_8859_1)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(Collectors.joining("\n", "", "\n"));
        SmallFiles.replace(disk, dataDir, FILE, StandardCharsets.ISO_8859_1.encode(lines));
    }
}
