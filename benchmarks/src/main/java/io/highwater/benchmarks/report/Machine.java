package io.highwater.benchmarks.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** What a reader needs to know about where the figures were measured. */
public final class Machine {
    private Machine() {}

    public static String describe(Path dataDirectory) throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return String.format(
                Locale.ROOT,
                "Machine: %d cores (%s), %.0f GiB of memory, %s %s, %s file system, Java %s.",
                system.getAvailableProcessors(),
                processor().orElse(system.getArch()),
                system.getTotalMemorySize() / Math.pow(2, 30),
                system.getName(),
                system.getVersion(),
                Files.getFileStore(dataDirectory).type(),
                System.getProperty("java.version"));
    }

    private static Optional<String> processor() throws IOException {
        Path cpuInfo = Path.of("/proc/cpuinfo");
        if (!Files.exists(cpuInfo)) {
            return Optional.empty();
        }
        return Files.readAllLines(cpuInfo).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst();
    }
}
