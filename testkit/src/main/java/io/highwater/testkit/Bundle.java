package io.highwater.testkit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The services that {@code testkit-bundle} carries as resources, where no class loader looks. They are copied into the
 * cluster's own directory and go with it: a cache would be quicker by little, and would stay behind.
 */
final class Bundle extends Services {
    private static final String ROOT = "/META-INF/highwater/";

    private final Path directory;

    Bundle(Path directory) {
        this.directory = directory;
    }

    static boolean isOnClassPath() {
        return Bundle.class.getResource(ROOT + "jvm/common.options") != null;
    }

    @Override
    List<String> jvmOptions(Role role) {
        return Stream.of("common", role.toString(), "bundle")
                .map(name -> "@" + unpack("jvm/" + name + ".options"))
                .toList();
    }

    @Override
    List<String> program(Role role) {
        return Io.call("Cannot read the " + role + " from testkit-bundle", () -> {
            try (InputStream index = open(role.module() + "/classpath.idx");
                    InputStream manifest = open(role.module() + "/MANIFEST.MF")) {
                // Spring Boot's index has lines like: - "BOOT-INF/lib/name.jar"
                Stream<String> libraries = new String(index.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .map(line -> line.substring(line.lastIndexOf('/') + 1, line.lastIndexOf('"')));
                String classPath = Stream.concat(Stream.of(role.module() + ".jar"), libraries)
                        .map(jar -> unpack("lib/" + jar).toString())
                        .collect(Collectors.joining(File.pathSeparator));
                return List.of(
                        "-cp",
                        classPath,
                        new Manifest(manifest).getMainAttributes().getValue("Start-Class"));
            }
        });
    }

    private synchronized Path unpack(String name) {
        Path file = directory.resolve(name);
        if (!Files.exists(file)) {
            Io.run("Cannot write " + file, () -> {
                Files.createDirectories(file.getParent());
                try (InputStream in = open(name)) {
                    Files.copy(in, file);
                }
            });
        }
        return file;
    }

    private static InputStream open(String name) throws IOException {
        InputStream in = Bundle.class.getResourceAsStream(ROOT + name);
        if (in == null) {
            throw new IOException("testkit-bundle has no " + name + ". Use the same version of it and of testkit.");
        }
        return in;
    }
}
