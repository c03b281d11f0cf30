package io.highwater.systemtests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs seeded simulations: by default a fixed range, or those of {@code -Dseeds=17} or {@code -Dseeds=1-10000}. */
class SimulationTest {
    private static final String DEFAULT_SEEDS = "1-900";
    private static final String DEFAULT_TRANSACTION_SEEDS = "1-150";

    static LongStream seeds() {
        return range(System.getProperty("seeds", DEFAULT_SEEDS));
    }

    static LongStream transactionSeeds() {
        return range(System.getProperty("transactionSeeds", DEFAULT_TRANSACTION_SEEDS));
    }

    private static LongStream range(String text) {
        String[] range = text.split("-", 2);
        return LongStream.rangeClosed(Long.parseLong(range[0]), Long.parseLong(range[range.length - 1]));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theInvariantsHoldUnderFaultsAndTheClusterRecovers(long seed) {
        Simulation.run(seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("transactionSeeds")
    void everyInputIsProcessedOnceAndNoTransactionIsTornOrLeftOpen(long seed) {
        Simulation.runWithTransactions(seed);
    }

    @Test
    void aSeedGivesTheSameTraceEveryTime() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(Simulation.run(seed).whole())
                    .isEqualTo(Simulation.run(seed).whole())
                    .isNotEqualTo(Simulation.run(seed + 1).whole());
        }
    }

    /** Each JVM orders its immutable sets and maps differently. This one also has other identity hashes. */
    @Test
    void aSeedGivesTheSameTraceInAnotherJvm() throws IOException, InterruptedException {
        List<String> seeds =
                LongStream.rangeClosed(1, 20).mapToObj(Long::toString).toList();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:hashCode=3",
                "-cp",
                System.getProperty("java.class.path"),
                Simulation.class.getName()));
        command.addAll(seeds);
        Process other = new ProcessBuilder(command).redirectErrorStream(true).start();
        String there = new String(other.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(other.waitFor()).as(there).isZero();

        String here = seeds.stream()
                .map(seed -> Simulation.run(Long.parseLong(seed)).whole())
                .collect(Collectors.joining());
        assertThat(there).isEqualTo(here);
    }
}
