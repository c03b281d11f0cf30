package io.highwater.broker.node;

import io.highwater.broker.loop.FailStop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The file by which a data directory remembers that its broker was removed, for longer than the controllers do. */
final class RemovalMark {
    private final Path file;
    private final String message;

    RemovalMark(BrokerSettings settings) {
        Path directory = Path.of(Objects.requireNonNull(settings.dataDir())).toAbsolutePath();
        file = directory.resolve("removed");
        message = "Broker " + settings.nodeId() + " was removed from the cluster. To add it again, start it with an"
                + " empty directory in place of " + directory + ".";
    }

    void haltIfSet() {
        if (Files.exists(file)) {
            FailStop.halt(message);
        }
    }

    void setAndHalt() {
        try {
            Files.writeString(file, message + "\n");
            FailStop.halt(message);
        } catch (IOException e) {
            FailStop.halt(message + " It could not write " + file + ": " + e);
        }
    }
}
