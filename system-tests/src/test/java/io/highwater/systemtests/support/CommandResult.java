package io.highwater.systemtests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How a program ended, and what it printed. */
public record CommandResult(int exitCode, String out, String err) {

    /** Runs a program to its end. Its output goes through files, so that a child that it leaves cannot block us. */
    public static CommandResult of(ProcessBuilder command) throws IOException, InterruptedException {
        Path out = Files.createTempFile("out", null);
        Path err = Files.createTempFile("err", null);
        Process process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            process.getOutputStream().close();
            return new CommandResult(process.waitFor(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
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
