package io.highwater.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.kit.settings.BadSettings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.env.Environment;
import org.springframework.core.env.StandardEnvironment;

/** Starts an application that has no beans, so that only the reading of settings runs. */
class GivenSettingsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "highwater.kafka.idle-timeout",
                "highwater.rest.maxBodySize",
                "highwater.session_timeout",
                "highwater.raft-peers[1]",
                "highwater.listeners.Inside-1.advertised-port",
                "highwater.topic-defaults.retention.ms",
                "logging.level.io.highwater"
            })
    void everyServiceTakesTheSettingsOfAllInSpringsSpellings(String name) {
        assertThat(start(Map.of(), "--" + name + "=info").getProperty(name)).isEqualTo("info");
    }

    @ParameterizedTest
    @CsvSource({
        "highwater.defualt-partitions, highwater.default-partitions",
        "highwater.default.partitions, highwater.default-partitions",
        "highwater.kafka.idle-timout, highwater.kafka.idle-timeout",
        "highwater.idle-timeout, highwater.kafka.idle-timeout",
        "highwater.listeners.client.prot, highwater.listeners.NAME.port",
        "highwater.listeners.port, highwater.listeners.NAME.port",
        "highwater.rack[0], highwater.rack",
        "highwater_node_id, highwater.node-id"
    })
    void aMistypedArgumentIsNamedWithoutItsValue(String typed, String meant) {
        assertThatThrownBy(() -> start(Map.of(), "--" + typed + "=private"))
                .isInstanceOf(BadSettings.class)
                .hasMessageContainingAll(typed, "command line", "nearest is " + meant + ".")
                .hasMessageNotContaining("private");
    }

    @Test
    void aValueAfterASpaceIsNotDropped() {
        assertThatThrownBy(() -> start(Map.of(), "--highwater.node-id", "2")).hasMessageContaining("node-id=2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HIGHWATER_NODE_ID",
                "HIGHWATER_NODEID",
                "HIGHWATER_KAFKA_LISTENER",
                "HIGHWATER_KAFKA_MAX_REQUEST_SIZE",
                "HIGHWATER_LISTENERS_CLIENT_ADVERTISED_HOST",
                "HIGHWATER_ALLOWED_HOSTS_0",
                "HIGHWATER_TOPICDEFAULTS_RETENTION_MS",
                "HIGHWATER_PORT_OFFSET",
                "HIGHWATER_BROKER_JAVA_OPTS",
                "HIGHWATER_ADMIN_PORT",
                "HIGHWATER_ADMIN_SERVICE_HOST",
                "HIGHWATER_PORT_8080_TCP_ADDR",
                "MY_HIGHWATER_URL"
            })
    void variablesThatAreSettingsOrBelongToToolsPass(String name) {
        assertThat(start(Map.of(name, "tcp://x")).getProperty(name)).isEqualTo("tcp://x");
    }

    @ParameterizedTest
    @CsvSource({
        "HIGHWATER_DATADIRR, HIGHWATER_DATA_DIR",
        "HIGHWATER_KAFKA_MAXREQUEST_SIZE, HIGHWATER_KAFKA_MAX_REQUEST_SIZE",
        "HIGHWATER_REPLICATON_PORT, HIGHWATER_REPLICATION_PORT",
        "HIGHWATER_TOPIC_DEFAULTS_RETENTION_MS, HIGHWATER_TOPICDEFAULTS_NAME"
    })
    void aVariableThatSpringWouldIgnoreIsNamed(String typed, String meant) {
        assertThatThrownBy(() -> start(Map.of(typed, "1"))).hasMessageContainingAll(typed, meant);
    }

    @Test
    void everyMistakeInAFileIsNamedWithItsLine() throws IOException {
        Path file = Files.writeString(
                directory.resolve("application.yaml"), "highwater:\n  kafka:\n  rak: a\n  rest:\n    max-wiat: 1s\n");

        assertThatThrownBy(() -> startInDirectory())
                .hasMessageContainingAll("'highwater.rak'", "'highwater.rest.max-wiat'", file.toString(), " 3:")
                .hasMessageNotContaining("'highwater.kafka'");
    }

    @ParameterizedTest
    @CsvSource({"application.properties, highwater.rack=", "application.yaml, 'highwater.rack: '"})
    void filesMeanTheSameAsWindowsSavesThem(String name, String start) throws IOException {
        String text = start + "Zürich-東 \r\n# Größe\r\n";
        Files.writeString(directory.resolve(name), text);
        assertThat(startInDirectory().getProperty("highwater.rack")).isEqualTo("Zürich-東");

        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            Files.writeString(directory.resolve(name), "\uFEFF" + text, charset);
            assertThat(startInDirectory().getProperty("highwater.rack")).isEqualTo("Zürich-東");
        }
    }

    @Test
    void soDoesTheCredentialsFile() throws IOException {
        Path file = Files.writeString(
                directory.resolve("credentials"), "\uFEFFhighwater.rack=a \r\n", StandardCharsets.UTF_16LE);

        assertThat(start(Map.of(), "--highwater.credentials-file=" + file).getProperty("highwater.rack"))
                .isEqualTo("a");
    }

    @Test
    void aFileInAnotherEncodingIsRefusedRatherThanGarbled() throws IOException {
        Files.writeString(
                directory.resolve("application.properties"), "highwater.rack=Zürich\n", StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> startInDirectory()).hasMessageContainingAll("application.properties", "UTF-8");
    }

    private Environment startInDirectory() {
        return start(Map.of(), "--spring.config.additional-location=" + directory.toUri());
    }

    private static Environment start(Map<String, Object> variables, String... arguments) {
        StandardEnvironment environment = new StandardEnvironment() {
            @Override
            public Map<String, Object> getSystemEnvironment() {
                return variables;
            }
        };
        Stream<String> usual =
                Stream.of("--highwater.cluster-id=a", "--highwater.cluster-secret=b", "--logging.level.root=warn");
        new SpringApplicationBuilder(GivenSettingsTest.class)
                .web(WebApplicationType.NONE)
                .environment(environment)
                .run(Stream.concat(usual, Stream.of(arguments)).toArray(String[]::new))
                .close();
        return environment;
    }
}
