package io.highwater.testkit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;

/**
 * A service's runnable jar, unpacked into directories that are named after their content and never change, so that
 * a rebuild does not touch a running node. Libraries are kept apart from Highwater's own code and come first on the
 * class path: a class-data archive of them then stays valid across rebuilds.
 */
record UnpackedService(Path libraries, Path code, String mainClass) {

    static UnpackedService of(Role role, Path jarFile, Path cache) throws IOException {
        try (JarFile jar = new JarFile(jarFile.toFile())) {
            List<String> libraryLayer = libraryLayer(jar);
            Map<Boolean, List<JarEntry>> isLibrary = jar.stream()
                    .filter(entry -> !entry.isDirectory())
                    .collect(Collectors.partitioningBy(
                            entry -> libraryLayer.stream().anyMatch(entry.getName()::startsWith)));
            return new UnpackedService(
                    unpack(jar, Objects.requireNonNull(isLibrary.get(true)), cache, role + "-libraries-"),
                    unpack(jar, Objects.requireNonNull(isLibrary.get(false)), cache, role + "-code-"),
                    jar.getManifest().getMainAttributes().getValue("Start-Class"));
        }
    }

    String libraryClassPath() {
        return libraries + "/BOOT-INF/lib/*";
    }

    String classPath() {
        return String.join(
                File.pathSeparator,
                libraryClassPath(),
                code + "/BOOT-INF/classes",
                code + "/BOOT-INF/lib/*",
                code + "/");
    }

    /** The entries that Spring Boot's layer index lists under its first heading, "dependencies". */
    private static List<String> libraryLayer(JarFile jar) throws IOException {
        JarEntry index = jar.getJarEntry("BOOT-INF/layers.idx");
        if (index == null) {
            throw new ClusterException(jar.getName() + " is not a runnable jar. Build it with ./mvnw package.");
        }
        return new String(jar.getInputStream(index).readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .skip(1)
                .takeWhile(line -> line.startsWith(" "))
                .map(line -> line.substring(line.indexOf('"') + 1, line.lastIndexOf('"')))
                .toList();
    }

    private static Path unpack(JarFile jar, List<JarEntry> entries, Path cache, String prefix) throws IOException {
        String content =
                entries.stream().map(entry -> entry.getName() + entry.getCrc()).collect(Collectors.joining("\n"));
        Path target = cache.resolve(prefix + Fingerprint.of(content));
        if (!Files.exists(target)) {
            Path draft = cache.resolve(prefix + "draft");
            Io.delete(draft);
            Files.createDirectories(draft);
            for (JarEntry entry : entries) {
                Path file = draft.resolve(entry.getName()).normalize();
                if (!file.startsWith(draft)) {
                    throw new ClusterException(jar.getName() + " has an entry outside its root: " + entry.getName());
                }
                Files.createDirectories(file.getParent());
                try (InputStream in = jar.getInputStream(entry)) {
                    Files.copy(in, file);
                }
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            discardUnused(cache, prefix, target);
        }
        return target;
    }

    private static void discardUnused(Path cache, String prefix, Path current) {
        for (Path directory : Io.list(cache)) {
            String name = directory.getFileName().toString();
            if (name.startsWith(prefix)
                    && !directory.equals(current)
                    && ProcessHandle.allProcesses().noneMatch(process -> Processes.mentions(process, name))) {
                Io.delete(directory);
            }
        }
    }
}
