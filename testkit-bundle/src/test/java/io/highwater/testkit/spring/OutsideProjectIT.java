package io.highwater.testkit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

@Tag("long")
class OutsideProjectIT {
    @TempDir
    private Path temp;

    private OutsideProject project;

    @BeforeEach
    void copyTheSample() throws IOException {
        project = OutsideProject.in(temp);
    }

    /** JUnit would warn of every link. This does not follow them either. */
    @AfterEach
    void removeTheRepository() throws IOException {
        FileSystemUtils.deleteRecursively(project.repository());
    }

    @Test
    void aSpringBootProjectTestsFailoverWithOneDependencyAndOneAnnotationAndNothingStaysBehind() throws Exception {
        Path scratch = Files.createDirectory(temp.resolve("a user's temp"));

        String output = project.maven(
                "test", "-Dsurefire.runOrder=reversealphabetical", "-DargLine=\"-Djava.io.tmpdir=" + scratch + "\"");

        List<String> starts =
                output.lines().filter(line -> line.contains("Highwater is up")).toList();
        starts.forEach(System.out::println);
        assertThat(output).contains("Tests run: 5, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(starts).hasSize(2).allMatch(line -> line.contains(scratch.toString()));
        assertThat(scratch).isDirectoryNotContaining("glob:**/highwater*");
        assertThat(ProcessHandle.allProcesses())
                .noneMatch(process -> process.info().commandLine().orElse("").contains(scratch.toString()));
    }

    @Test
    void theDependencyBringsNoClassButTheTestKitsOwn() throws Exception {
        Path pom = project.directory().resolve("pom.xml");
        Files.writeString(
                pom, Files.readString(pom).replaceAll("(?s)<dependency>\\s*<groupId>org.spring.*?</dependency>", ""));

        project.maven("dependency:build-classpath", "-Dmdep.outputFile=classpath");

        List<Path> jars = Stream.of(
                        Files.readString(pom.resolveSibling("classpath")).split(File.pathSeparator))
                .map(Path::of)
                .toList();
        assertThat(jars).hasSize(2);
        for (Path file : jars) {
            try (JarFile jar = new JarFile(file.toFile())) {
                assertThat(jar.stream().map(JarEntry::getName))
                        .filteredOn(name -> name.endsWith(".class"))
                        .isNotEmpty()
                        .allMatch(name -> name.startsWith("io/highwater/testkit/"));
            }
        }
    }
}
