package io.highwater.systemtests.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A program that runs beside a test. Closing it kills it. */
public final class RunningProgram implements AutoCloseable {
    private final Path out;
    private final Path err;
    private final Process process;

    /** Its output goes through files, so that neither it nor a child that it leaves can block on us. */
    public RunningProgram(ProcessBuilder command) throws IOException {
        out = Files.createTempFile("out", null);
        err = Files.createTempFile("err", null);
        try {
            process = command.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
        } catch (IOException e) {
            deleteOutput();
            throw e;
        }
        process.getOutputStream().close();
    }

    /** The whole lines that it has printed so far. */
    public List<String> lines() {
        String text = read(out);
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    public String errors() {
        return read(err);
    }

    public CommandResult awaitEnd() throws InterruptedException {
        return new CommandResult(process.waitFor(), read(out), read(err));
    }

    /** Sends SIGTERM, and waits for the end. */
    public CommandResult stop() throws InterruptedException {
        process.destroy();
        return awaitEnd();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        kill();
        deleteOutput();
    }

    private void deleteOutput() throws IOException {
        Files.deleteIfExists(out);
        Files.deleteIfExists(err);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
