package io.highwater.broker.node;

import io.highwater.broker.replication.ReplicationLimits;
import io.highwater.metadata.BrokerAddresses;
import io.highwater.metadata.Endpoint;
import io.highwater.storage.ScrubSettings;
import io.highwater.storage.StoreHeap;
import io.highwater.storage.StoreSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * A broker's own settings. The sizes of memory get their defaults from {@link MemoryBudget}.
 *
 * @param journalDir by default the data directory
 * @param advertisedHost how other services reach this broker
 * @param listeners the Kafka listeners by name; by default one named {@code client}
 * @param diskReserve the free space that clients cannot fill; by default a share of the disk
 * @param eventLoops by default half the processors, which leaves the others to the disk threads and the kernel
 */
@ConfigurationProperties("highwater")
public record BrokerSettings(
        @DefaultValue("1") int nodeId,
        @Nullable String dataDir,
        @Nullable String journalDir,
        @Nullable String rack,
        @DefaultValue("127.0.0.1") String advertisedHost,
        @Nullable Integer replicationPort,
        @DefaultValue Map<String, Listener> listeners,
        @Nullable Integer eventLoops,
        @DefaultValue("256MB") DataSize journalSize,
        DataSize tailSize,
        DataSize producerMemory,
        DataSize compactionMemory,
        @Nullable DataSize diskReserve,
        @DefaultValue Scrub scrub,
        @DefaultValue Replication replication) {

    private static final int CLIENT_BASE_PORT = 9091;
    private static final int MANAGEMENT_BASE_PORT = 8080;
    private static final int REPLICATION_BASE_PORT = 9191;
    private static final int MOST_DEFAULT_LOOPS = 8;

    /** A Kafka listener. What is not advertised otherwise is the broker's advertised host and this port. */
    public record Listener(
            @Nullable Integer port,
            @Nullable String advertisedHost,
            @Nullable Integer advertisedPort) {}

    /** See {@link ScrubSettings}. The rate is for a second. */
    public record Scrub(
            @DefaultValue("8MB") DataSize rate,
            @DefaultValue("7d") Duration interval) {
        public Scrub {
            require(
                    rate.toBytes() == 0 || rate.toKilobytes() >= 64,
                    "highwater.scrub.rate must be at least 64KB, or 0 for no scrub.");
            require(interval.toSeconds() >= 1, "highwater.scrub.interval must be at least 1s.");
        }
    }

    /** See {@link ReplicationLimits}. */
    public record Replication(
            @DefaultValue("10s") Duration maxLag,
            @DefaultValue("1s") Duration slowAfter,
            @DefaultValue("5s") Duration preferredLeaderAfter,
            @DefaultValue("8MB") DataSize window,
            @DefaultValue("512") int maxUnauthenticated) {
        public Replication {
            require(maxUnauthenticated >= 16, "highwater.replication.max-unauthenticated must be at least 16.");
            require(slowAfter.toMillis() >= 200, "highwater.replication.slow-after must be at least 200ms.");
            require(maxLag.compareTo(slowAfter) >= 0, "highwater.replication.max-lag must be at least slow-after.");
            require(
                    window.toKilobytes() >= 64 && window.toMegabytes() <= 64,
                    "highwater.replication.window must be between 64KB and 64MB.");
        }

        ReplicationLimits limits() {
            return new ReplicationLimits(
                    maxLag.toMillis(), slowAfter.toMillis(), preferredLeaderAfter.toMillis(), (int) window.toBytes());
        }
    }

    public BrokerSettings {
        require(nodeId >= 0, "highwater.node-id must not be negative.");
        require(
                dataDir != null && !dataDir.isBlank(),
                "Set highwater.data-dir to the directory for this broker's logs.");
        require(eventLoops == null || eventLoops >= 1, "highwater.event-loops must be at least 1.");
        require(
                diskReserve == null || diskReserve.toMegabytes() >= 32,
                "highwater.disk-reserve must be at least 32MB.");
        require(producerMemory.toMegabytes() >= 1, "highwater.producer-memory must be at least 1MB.");
        require(compactionMemory.toMegabytes() >= 1, "highwater.compaction-memory must be at least 1MB.");
        rack = rack == null || rack.isBlank() ? null : rack.strip();
        listeners = listeners.isEmpty() ? Map.of("client", new Listener(null, null, null)) : Map.copyOf(listeners);
    }

    int loopCount() {
        int half = Runtime.getRuntime().availableProcessors() / 2;
        return eventLoops != null ? eventLoops : Math.max(1, Math.min(half, MOST_DEFAULT_LOOPS));
    }

    StoreSettings store() {
        StoreSettings store = StoreSettings.in(Path.of(Objects.requireNonNull(dataDir)))
                .withSizes(journalSize.toBytes(), tailSize.toBytes())
                .withHeap(new StoreHeap(producerMemory.toBytes(), compactionMemory.toBytes()))
                .withReserve(diskReserve == null ? null : diskReserve.toBytes())
                .withScrub(new ScrubSettings(
                        scrub.rate().toBytes(), scrub.interval().toMillis()));
        return journalDir == null || journalDir.isBlank() ? store : store.withJournalDir(Path.of(journalDir));
    }

    int defaultManagementPort() {
        return MANAGEMENT_BASE_PORT + nodeId;
    }

    int replicationPortOrDefault() {
        return Objects.requireNonNullElse(replicationPort, REPLICATION_BASE_PORT + nodeId);
    }

    int portOf(Listener listener) {
        return Objects.requireNonNullElse(listener.port(), CLIENT_BASE_PORT + nodeId);
    }

    BrokerAddresses addresses(int managementPort) {
        Map<String, Endpoint> advertised = new HashMap<>();
        listeners.forEach((name, listener) -> advertised.put(
                name,
                new Endpoint(
                        Objects.requireNonNullElse(listener.advertisedHost(), advertisedHost),
                        Objects.requireNonNullElse(listener.advertisedPort(), portOf(listener)))));
        return new BrokerAddresses(
                advertised,
                new Endpoint(advertisedHost, replicationPortOrDefault()),
                new Endpoint(advertisedHost, managementPort));
    }

    static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }
}
