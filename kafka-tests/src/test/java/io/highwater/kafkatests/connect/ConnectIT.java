package io.highwater.kafkatests.connect;

import static io.highwater.kafkatests.support.KafkaProgram.CONNECT_DISTRIBUTED;
import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.RunningProgram;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

@HighwaterTest
class ConnectIT {
    private static final int LINES_PER_ROUND = 500;

    private final List<String> written = new ArrayList<>();

    @TempDir
    private Path directory;

    @Test
    void aWorkerCopiesAFileThroughATopicAndGoesOnWhereItStopped(LocalCluster cluster) throws Exception {
        Path input = Files.createFile(directory.resolve("input"));
        Path output = Files.createFile(directory.resolve("output"));
        try (Sandbox ports = Sandbox.under(directory)) {
            Rest worker =
                    new Rest(URI.create("http://127.0.0.1:" + ports.ports().kafka(1)));
            ProcessBuilder command =
                    CONNECT_DISTRIBUTED.with(List.of(settings(cluster, worker).toString()));

            try (RunningProgram first = new RunningProgram(command)) {
                awaitHealth(first, worker);
                create(
                        worker,
                        "source",
                        Map.of(
                                "connector.class",
                                LineSource.class.getName(),
                                "file",
                                input.toString(),
                                "topic",
                                "lines",
                                "topic.creation.default.partitions",
                                "1",
                                "topic.creation.default.replication.factor",
                                "3"));
                create(
                        worker,
                        "sink",
                        Map.of(
                                "connector.class",
                                LineSink.class.getName(),
                                "file",
                                output.toString(),
                                "topics",
                                "lines"));
                write(input);
                awaitCopy(first, output);
                first.stop();
            }

            write(input);
            try (RunningProgram second = new RunningProgram(command)) {
                awaitHealth(second, worker);
                write(input);
                awaitCopy(second, output);
                eventually(() -> {
                    assertThat(worker.get("/connectors?expand=status")
                                    .expect(200)
                                    .findValuesAsString("state"))
                            .containsExactly("RUNNING", "RUNNING", "RUNNING", "RUNNING");
                    assertThat(worker.get("/connectors/sink/offsets")
                                    .expect(200)
                                    .findValue("kafka_offset")
                                    .asInt())
                            .isEqualTo(written.size());
                });
                assertThat(second.errors()).doesNotContain(" ERROR ");
            }
        }
    }

    private Path settings(LocalCluster cluster, Rest worker) throws IOException {
        return Files.writeString(
                directory.resolve("worker.properties"), """
                bootstrap.servers=%s
                listeners=%s
                group.id=connect
                config.storage.topic=connect-configs
                offset.storage.topic=connect-offsets
                status.storage.topic=connect-status
                key.converter=org.apache.kafka.connect.storage.StringConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                offset.flush.interval.ms=1000
                plugin.discovery=service_load
                """.formatted(cluster.bootstrapServers(), worker.root()));
    }

    private static void awaitHealth(RunningProgram process, Rest worker) {
        eventually(() -> assertThatCode(() -> worker.get("/health").expect(200))
                .as(process::errors)
                .doesNotThrowAnyException());
    }

    private static void create(Rest worker, String name, Map<String, String> settings) {
        worker.send(
                        "PUT",
                        "/connectors/" + name + "/config",
                        JsonMapper.shared().writeValueAsString(settings))
                .expect(201);
    }

    private void write(Path input) throws IOException {
        List<String> lines = IntStream.range(written.size(), written.size() + LINES_PER_ROUND)
                .mapToObj(number -> "line " + number)
                .toList();
        Files.write(input, lines, APPEND);
        written.addAll(lines);
    }

    private void awaitCopy(RunningProgram process, Path output) {
        eventually(
                () -> assertThat(Files.readAllLines(output)).as(process::errors).isEqualTo(written));
    }
}
