package io.highwater.systemtests.clients;

import static org.junit.jupiter.api.Assertions.fail;

import io.highwater.systemtests.support.RunningProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A client's executable, with its first arguments. One that is missing fails the test. */
record Program(List<String> command, Map<String, String> environment) {

    List<String> run(List<String> input, Object... arguments) throws IOException, InterruptedException {
        Path inputFile = Files.write(Files.createTempFile("input", null), input);
        try (RunningProgram program = start(with(arguments).redirectInput(inputFile.toFile()))) {
            return program.awaitEnd().success().lines().toList();
        } finally {
            Files.delete(inputFile);
        }
    }

    RunningProgram start(Object... arguments) {
        return start(with(arguments));
    }

    private RunningProgram start(ProcessBuilder process) {
        try {
            return new RunningProgram(process);
        } catch (IOException e) {
            return fail("Cannot run " + command.get(0) + ". Install the clients with .ci/install-clients.", e);
        }
    }

    private ProcessBuilder with(Object... arguments) {
        ProcessBuilder process = new ProcessBuilder(
                Stream.concat(command.stream(), Stream.of(arguments).map(String::valueOf))
                        .toList());
        process.environment().putAll(environment);
        return process;
    }
}
