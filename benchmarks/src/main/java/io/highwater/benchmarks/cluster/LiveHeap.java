package io.highwater.benchmarks.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a full collection leaves in a JVM's heap. */
public record LiveHeap(Map<String, Long> bytesByClass) {
    /** Without this option, most full collections leave some garbage in place to save moving what lies behind it. */
    public static final String EXACT = "-XX:MarkSweepDeadRatio=0";

    private static final Pattern ROW = Pattern.compile("^ *\\d+: +\\d+ +(\\d+) +(\\S+)", Pattern.MULTILINE);

    /** Stops that JVM for the collection. */
    public static LiveHeap of(long pid) {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        String histogram = Commands.run(
                List.of(jcmd.toString(), "-J-XX:TieredStopAtLevel=1", Long.toString(pid), "GC.class_histogram"));
        Map<String, Long> bytes = ROW.matcher(histogram)
                .results()
                .collect(Collectors.toMap(row -> row.group(2), row -> Long.valueOf(row.group(1)), Long::sum));
        if (bytes.isEmpty()) {
            throw new BenchmarkFailure("jcmd gave no histogram: " + histogram);
        }
        return new LiveHeap(bytes);
    }

    public long bytes() {
        return bytesByClass.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The classes that have grown most, each with its growth. */
    public String growthSince(LiveHeap earlier, int classes) {
        return bytesByClass.entrySet().stream()
                .map(now ->
                        Map.entry(now.getKey(), now.getValue() - earlier.bytesByClass.getOrDefault(now.getKey(), 0L)))
                .filter(growth -> growth.getValue() > 0)
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(classes)
                .map(growth -> growth.getKey() + " +" + growth.getValue() + " B")
                .collect(Collectors.joining(", "));
    }
}
