package io.highwater.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Jazzer calls. */
public final class Fuzz {
    private static final Duration MAX_CPU = Duration.ofSeconds(2);

    private static String name = "";
    private static @Nullable Target target;

    private Fuzz() {}

    /** @param arguments the target's name, and the directory for its seeds */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        name = arguments[0];
        Watch.install();
        target = Target.named(name);
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(Path.of(arguments[1], "seed-" + i), seeds.get(i));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Target current = target == null ? Target.named(name) : target;
        // A finding can leave it in any state, which matters with --keep_going.
        target = null;
        Watch.run(current, input, MAX_CPU);
        target = current;
    }
}
