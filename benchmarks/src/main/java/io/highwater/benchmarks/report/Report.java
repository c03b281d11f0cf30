package io.highwater.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** A directory with the latest result of every workload, and the tables and charts that are made from those alone. */
public final class Report {
    private static final String DATA = "figures.json";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .build();

    private final Path directory;

    /** Fails now, and not after a workload, if the directory or its figures cannot be used. */
    public Report(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
        publish(stored());
    }

    /** Replaces the workload's earlier result, if there is one, and keeps all others. */
    public void add(Result result) throws IOException {
        Map<String, Result> results = stored();
        results.put(result.title(), result);
        publish(results);
    }

    private Map<String, Result> stored() throws IOException {
        Path file = directory.resolve(DATA);
        Map<String, Result> results = new LinkedHashMap<>();
        if (Files.exists(file)) {
            try {
                for (Result result : JSON.readValue(Files.readString(file), Result[].class)) {
                    results.put(result.title(), result);
                }
            } catch (JacksonException e) {
                throw new IOException("Repair or delete " + file + ": " + e.getOriginalMessage(), e);
            }
        }
        return results;
    }

    private void publish(Map<String, Result> byTitle) throws IOException {
        List<Result> results = byTitle.values().stream()
                .sorted(Comparator.comparing(Result::variant))
                .toList();
        // One line for each result, so that a change shows which were run again.
        write(DATA, results.stream().map(JSON::writeValueAsString).collect(Collectors.joining(",\n", "[\n", "\n]\n")));
        TargetsPage targets = new TargetsPage(results);
        write("targets.md", targets.toMarkdown());
        write("targets.svg", targets.chart().toSvg());
        MatrixPage matrix = new MatrixPage(results);
        write("matrix.md", matrix.toMarkdown());
        write("matrix.svg", matrix.chart().toSvg());
    }

    /** A run that is broken off leaves the old file or the new one. */
    private void write(String name, String text) throws IOException {
        Path draft = Files.writeString(directory.resolve(name + ".tmp"), text);
        Files.move(draft, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
}
