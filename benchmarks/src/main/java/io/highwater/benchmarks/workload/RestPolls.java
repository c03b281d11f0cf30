package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.report.Figures;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Times ordinary calls, one after the other: first alone, and then while a long poll waits on each of many partitions. */
record RestPolls(int polls) implements Workload {
    private static final Duration SETTLING = Duration.ofSeconds(1);

    /** Well below the requests that Tomcat serves on one connection. */
    private static final int TURNS_PER_CONNECTION = 20;

    @Override
    public WarmUp warmUp() {
        return WarmUp.ONE_ROUND;
    }

    @Override
    public Figures run(Contender contender, Round round) {
        URI root = ((HighwaterCluster) contender.local().orElseThrow()).adminUri();
        String idle = "/api/v1/topics/" + contender.createTopic(polls).name();
        String busy = "/api/v1/topics/" + contender.createTopic(1).name();
        Duration half = round.duration().dividedBy(2);
        Histogram without = new Histogram(3);
        Histogram with = new Histogram(3);
        Patience.pause(SETTLING);
        call(root, busy, half, without);

        List<RestConnection> waiting = new ArrayList<>();
        try (RestConnection writer = new RestConnection(root)) {
            for (int partition = 0; partition < polls; partition++) {
                waiting.add(new RestConnection(root, 1024));
                waiting.get(partition).ask(idle + "/partitions/" + partition + "/records?offset=0&waitMs=60000");
            }
            Patience.pause(SETTLING.multipliedBy(2));
            call(root, busy, round.duration(), with);
            if (waiting.stream().anyMatch(RestConnection::answered)) {
                throw new BenchmarkFailure("A long poll ended early. Is --duration near a minute?");
            }
            String records = IntStream.range(0, polls)
                    .mapToObj(partition -> "{\"partition\":%d,\"value\":\"for %<d\"}".formatted(partition))
                    .collect(Collectors.joining(",", "{\"records\":[", "]}"));
            writer.send("POST", idle + "/records", records).expect(200);
            for (int partition = 0; partition < polls; partition++) {
                if (!waiting.get(partition).expect(200).text().contains("\"for " + partition + "\"")) {
                    throw waiting.get(partition).wrong("lacks its record");
                }
            }
        } finally {
            waiting.forEach(RestConnection::close);
        }
        // Half before and half after, so that a JVM that is still getting faster favours neither.
        Patience.pause(SETTLING);
        call(root, busy, half, without);

        Figures figures = new Figures();
        for (int percentile : List.of(50, 99)) {
            figures.with(
                            "p" + percentile + " without long polls, ms",
                            without.getValueAtPercentile(percentile) / 1000.0)
                    .with("p" + percentile + " with long polls, ms", with.getValueAtPercentile(percentile) / 1000.0);
        }
        return figures;
    }

    private static void call(URI root, String topic, Duration duration, Histogram micros) {
        List<Consumer<RestConnection>> calls = List.of(
                rest -> rest.send("POST", topic + "/records", "{\"records\":[{\"value\":\"v\"}]}"),
                rest -> rest.ask(topic + "/partitions/0/records?offset=0&limit=1"),
                rest -> rest.ask(topic + "/partitions/0"));
        long endNanos = System.nanoTime() + duration.toNanos();
        while (System.nanoTime() < endNanos) {
            try (RestConnection rest = new RestConnection(root, 8192)) {
                for (int turn = 0; turn < TURNS_PER_CONNECTION * calls.size(); turn++) {
                    long startNanos = System.nanoTime();
                    calls.get(turn % calls.size()).accept(rest);
                    rest.expect(200);
                    micros.recordValue((System.nanoTime() - startNanos) / 1000);
                }
            }
        }
    }
}
