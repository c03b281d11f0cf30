package io.highwater.admin.groups;

import io.highwater.admin.http.Deadline;
import io.highwater.admin.http.RestLimits;
import io.highwater.admin.kafka.GroupDescription;
import io.highwater.kit.DaemonThreads;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.servlet.FilterRegistration;
import org.springframework.stereotype.Component;

/** Measures each group's lag in each topic when Prometheus asks, so that it costs nothing while nobody does. */
@Component
@FilterRegistration(urlPatterns = "/actuator/prometheus")
final class LagMeters implements Filter, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LagMeters.class);
    private static final int MAX_SERIES = 10_000;
    /** Bounds the commits that are in memory at once. */
    private static final int GROUPS_PER_CALL = 200;
    /** A scrape that timed out would lose every meter, just when a broker is away. */
    private static final int WAIT_SECONDS = 3;

    /** @param records NaN if it cannot be known, which sorts above every number */
    private record Lag(String group, String topic, double records) {}

    private final Groups groups;
    private final Offsets offsets;
    private final RestLimits limits;
    private final MultiGauge gauges;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new DaemonThreads("group-lag"));

    private volatile boolean complete;

    // Guarded by this.
    private CompletableFuture<?> measurement = CompletableFuture.allOf();

    LagMeters(Groups groups, Offsets offsets, RestLimits limits, MeterRegistry registry) {
        this.groups = groups;
        this.offsets = offsets;
        this.limits = limits;
        this.gauges = MultiGauge.builder("highwater.group.lag.records")
                .description("Records between a group's committed offsets and the high watermarks of a topic")
                .register(registry);
        Gauge.builder("highwater.group.lag.complete", () -> complete ? 1 : 0)
                .description("1 if the last measurement of lag covered every group")
                .register(registry);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        measureSoon().completeOnTimeout(false, WAIT_SECONDS, TimeUnit.SECONDS).join();
        chain.doFilter(request, response);
    }

    /** Scrapes that overlap share one measurement. */
    private synchronized CompletableFuture<Boolean> measureSoon() {
        if (measurement.isDone()) {
            measurement = CompletableFuture.runAsync(this::measure, thread);
        }
        return measurement.thenApply(done -> true);
    }

    private void measure() {
        try {
            measureAll();
        } catch (RuntimeException e) {
            LOG.warn("The lag of groups is unknown: {}", e.toString());
            publish(List.of(), false);
        }
    }

    private void measureAll() {
        GroupCoordinators.Listing listing = groups.list(Deadline.after(limits.readTimeout()));
        List<String> ids =
                listing.byId().stream().map(GroupDescription.Listed::id).toList();
        boolean all = listing.complete();
        List<Lag> lags = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += GROUPS_PER_CALL) {
            List<String> some = ids.subList(from, Math.min(ids.size(), from + GROUPS_PER_CALL));
            Map<String, List<PartitionLag>> found = offsets.lags(some, Set.of(), Deadline.after(limits.readTimeout()));
            found.forEach((group, partitions) -> lags.addAll(byTopic(group, partitions)));
            all &= found.size() == some.size() && lags.size() <= MAX_SERIES;
            if (lags.size() > MAX_SERIES) {
                lags.sort(Comparator.comparingDouble(Lag::records).reversed());
                lags.subList(MAX_SERIES, lags.size()).clear();
            }
        }
        publish(lags, all);
    }

    private static List<Lag> byTopic(String group, List<PartitionLag> partitions) {
        List<Lag> lags = new ArrayList<>();
        partitions.stream().collect(Collectors.groupingBy(PartitionLag::topic)).forEach((topic, rows) -> {
            Long total = PartitionLag.total(rows);
            lags.add(new Lag(group, topic, total == null ? Double.NaN : total.doubleValue()));
        });
        return lags;
    }

    private void publish(List<Lag> lags, boolean all) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        lags.forEach(
                lag -> rows.add(MultiGauge.Row.of(Tags.of("group", lag.group(), "topic", lag.topic()), lag.records())));
        gauges.register(rows, true);
        complete = all;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
