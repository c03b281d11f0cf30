package io.highwater.testkit;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** What a node has printed. */
record NodeLog(Path file) {
    private static final String SPRING_DIAGNOSIS = "APPLICATION FAILED TO START";
    private static final int EXCERPT_LINES = 15;

    long sizeBytes() {
        return file.toFile().length();
    }

    String since(long position) {
        if (!Files.exists(file)) {
            return "";
        }
        return Io.call("Cannot read " + file, () -> {
            try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(Math.min(position, sizeBytes()));
                return new String(in.readAllBytes(), StandardCharsets.UTF_8);
            }
        });
    }

    /** The part after a position that says why the node ended: Spring's diagnosis, or else the last complaints. */
    String cause(long position) {
        String text = since(position);
        int diagnosis = text.lastIndexOf(SPRING_DIAGNOSIS);
        if (diagnosis >= 0) {
            return lastLines(text.substring(diagnosis), Integer.MAX_VALUE);
        }
        String complaints = lastLines(text.replaceAll("(?m)^\\S+ +INFO .*", ""), EXCERPT_LINES);
        return complaints.isEmpty() ? lastLines(text, EXCERPT_LINES) : complaints;
    }

    /** The last lines that are neither blank nor stack frames, indented. */
    static String lastLines(String text, int count) {
        List<String> lines = text.lines()
                .filter(line -> !line.matches("[\\s*]*|\\s+(at |\\.\\.\\. [0-9]).*"))
                .toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - count))
                .map(line -> "  " + line)
                .collect(Collectors.joining("\n"));
    }
}
