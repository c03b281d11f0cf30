package io.highwater.admin.http;

import io.highwater.admin.http.OpenConnections.Connection;
import io.highwater.kit.DaemonThreads;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Disconnects the clients that send or read too slowly, but only while others lack the threads, memory or connections
 * that they hold. Time is counted in looks, so a pause of this process is held against nobody.
 */
@Component
final class SlowClients implements AutoCloseable {
    private static final long LOOK_MILLIS = 100;

    /** Moving this much makes up for having been found waiting once. */
    private static final int BYTES_PER_LOOK = 32 << 10;

    private static final int LOOKS_WITH_MEMORY = 20;
    private static final int LOOKS_WITH_THREAD = 2;
    private static final int LOOKS_WITH_CONNECTION = 5;

    /** @param looks how often it was found waiting for its client, less what the client has made up for */
    private record Delay(Connection connection, double looks) {}

    private final List<MemoryBudget> budgets;
    private final MeterRegistry meters;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("slow-clients"));
    private Map<Object, Delay> delays = Map.of();

    SlowClients(BodyLimit bodies, ListMemory lists, MeterRegistry meters) {
        this.budgets = List.of(bodies.budget(), lists.budget());
        this.meters = meters;
    }

    @EventListener
    void watch(WebServerInitializedEvent started) {
        if (started.getWebServer() instanceof TomcatWebServer server
                && server.getTomcat().getConnector().getProtocolHandler() instanceof OpenConnections open) {
            thread.scheduleWithFixedDelay(() -> look(open), LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void look(OpenConnections open) {
        List<Connection> connections = open.look();
        List<Delay> withThread = new ArrayList<>();
        List<Delay> withoutThread = new ArrayList<>();
        Map<Object, Delay> now = new HashMap<>();
        for (Connection connection : connections) {
            Delay delay = delayOf(connection);
            now.put(connection.socket(), delay);
            if (connection.awaitsClient()) {
                (connection.onThread() ? withThread : withoutThread).add(delay);
            }
        }
        delays = now;

        long busyThreads = connections.stream().filter(Connection::onThread).count();
        // Every budget is asked, because asking resets it.
        boolean memoryShort = budgets.stream().filter(MemoryBudget::wasShort).count() > 0;
        cut("memory", withThread, LOOKS_WITH_MEMORY, memoryShort ? withThread.size() : 0);
        cut("threads", withThread, LOOKS_WITH_THREAD, excess(busyThreads, open.getMaxThreads(), 0.25));
        cut("connections", withoutThread, LOOKS_WITH_CONNECTION, excess(now.size(), open.getMaxConnections(), 0.75));
    }

    private Delay delayOf(Connection connection) {
        Delay before = delays.get(connection.socket());
        double looks = connection.awaitsClient() ? 1 : 0;
        if (before != null && before.connection().request().equals(connection.request())) {
            long moved = connection.movedBytes() - before.connection().movedBytes();
            looks += before.looks() - (double) moved / BYTES_PER_LOOK;
        }
        return new Delay(connection, Math.max(0, looks));
    }

    /** Nothing until nine tenths are in use; then what is above the given share. */
    private static long excess(long used, int most, double share) {
        return most > 0 && used >= 0.9 * most ? used - (long) (share * most) : 0;
    }

    private void cut(String lacking, List<Delay> candidates, int minLooks, long count) {
        Counter cuts = Counter.builder("highwater.rest.clients.dropped")
                .description("Slow or idle clients that were disconnected because others lacked something")
                .tag("lacking", lacking)
                .register(meters);
        if (count > 0) {
            List<Delay> slowest = candidates.stream()
                    .filter(delay -> delay.looks() >= minLooks)
                    .sorted(Comparator.comparingDouble(Delay::looks).reversed())
                    .limit(count)
                    .toList();
            slowest.forEach(delay -> delay.connection().cut());
            cuts.increment(slowest.size());
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
