package io.highwater.kafkatests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.support.KafkaProgram;
import io.highwater.systemtests.support.CommandResult;
import java.util.List;

/** Runs Kafka's tools against one cluster. Arguments are one line, split at its spaces. */
record Tools(String bootstrapServers) {

    ProcessBuilder command(KafkaProgram tool, String line, Object... values) {
        return tool.with(arguments(line, values));
    }

    /** The lines that a tool prints, with single spaces between words. It must succeed, and report no error. */
    List<String> run(KafkaProgram tool, String line, Object... values) throws Exception {
        return tool == KafkaProgram.KAFKA_CONSOLE_CONSUMER
                ? run(command(tool, line, values))
                : lines(tool.call(arguments(line, values)));
    }

    List<String> run(ProcessBuilder command) throws Exception {
        return lines(CommandResult.of(command));
    }

    private static List<String> lines(CommandResult result) {
        assertThat(result.err()).doesNotContain("ERROR", "Exception");
        return result.success()
                .lines()
                .filter(printed -> !printed.isBlank())
                .map(printed -> printed.strip().replaceAll("\\s+", " "))
                .toList();
    }

    /** All that a tool prints when it is refused. Some exit with 0 even then. */
    String refusal(KafkaProgram tool, String line, Object... values) throws Exception {
        CommandResult result = tool.call(arguments(line, values));
        return result.out() + result.err();
    }

    private List<String> arguments(String line, Object... values) {
        return List.of(("--bootstrap-server " + bootstrapServers + " " + line.formatted(values))
                .strip()
                .split(" +"));
    }
}
