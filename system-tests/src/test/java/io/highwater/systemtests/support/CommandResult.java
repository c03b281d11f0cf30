package io.highwater.systemtests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** How a program ended, and what it printed. */
public record CommandResult(int exitCode, String out, String err) {

    /** Runs a program to its end. */
    public static CommandResult of(ProcessBuilder command) throws IOException, InterruptedException {
        try (RunningProgram program = new RunningProgram(command)) {
            return program.awaitEnd();
        }
    }

    /** The standard output, after checking that the program succeeded. */
    public String success() {
        assertThat(exitCode).as("the exit code after%n%s%s", out, err).isZero();
        return out;
    }

    /** The error output, after checking that the program failed. */
    public String failure() {
        assertThat(exitCode).as("the exit code after%n%s%s", out, err).isNotZero();
        return err;
    }
}
