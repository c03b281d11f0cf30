package io.highwater.testkit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A copy of the sample project, with a Maven repository in which this build's artifacts are installed. */
record OutsideProject(Path directory, Path repository) {
    private static final String VERSION = System.getProperty("build.version");

    static OutsideProject in(Path temp) throws IOException {
        Path home = Installation.find().home();
        OutsideProject project = new OutsideProject(temp.resolve("orders"), temp.resolve("repository"));
        FileSystemUtils.copyRecursively(home.resolve("testkit-bundle/src/test/sample"), project.directory);

        // Links share everything else with the user's repository, which never gets to see Highwater's artifacts.
        Path own = Path.of(System.getProperty("build.repository"));
        linkAllBut("io", own, project.repository);
        linkAllBut("highwater", own.resolve("io"), project.repository.resolve("io"));
        project.install("highwater", home.resolve("pom.xml"), "pom");
        for (String module : List.of("testkit", "testkit-bundle")) {
            project.install(module, home.resolve(module + "/pom.xml"), "pom");
            project.install(module, home.resolve(module + "/target/" + module + ".jar"), "jar");
        }
        return project;
    }

    /** Runs Maven, which must succeed, and returns its output. */
    String maven(String... arguments) throws IOException, InterruptedException {
        Path output = directory.resolve("maven.txt");
        ProcessBuilder command = new ProcessBuilder(
                System.getProperty("build.maven"),
                "-B",
                "-Dmaven.repo.local=" + repository,
                "-Dhighwater.version=" + VERSION);
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeIf(name -> name.startsWith("HIGHWATER_"));
        command.environment().remove("MAVEN_PROJECTBASEDIR");
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (own, added) -> own + " " + added);
        Process maven = command.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(maven.waitFor()).as(Files.readString(output)).isZero();
            return Files.readString(output);
        } finally {
            maven.descendants().forEach(ProcessHandle::destroy);
            maven.destroyForcibly();
        }
    }

    private void install(String artifact, Path file, String extension) throws IOException {
        Path place = Files.createDirectories(repository.resolve("io/highwater/" + artifact + "/" + VERSION));
        Files.copy(file, place.resolve(artifact + "-" + VERSION + "." + extension));
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.filter(entry -> !entry.endsWith(name)).toList()) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }
}
