package io.highwater.systemtests.compose;

import io.highwater.systemtests.support.CommandResult;
import io.highwater.testkit.Installation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code docker-compose.yml}, as Compose itself resolves it. */
record ComposeFile(JsonNode services) {

    record PublishedPort(String hostAddress, int published, int target) {}

    static CommandResult config(String portOffset) throws IOException, InterruptedException {
        ProcessBuilder config = new ProcessBuilder("docker-compose", "config", "--format", "json")
                .directory(Installation.find().home().toFile());
        config.environment().put("HIGHWATER_PORT_OFFSET", portOffset);
        return CommandResult.of(config);
    }

    static ComposeFile withOffset(String portOffset) throws IOException, InterruptedException {
        return new ComposeFile(
                JsonMapper.shared().readTree(config(portOffset).success()).get("services"));
    }

    /** Every service but the one-shot init. */
    List<String> nodes() {
        return services.propertyNames().stream()
                .filter(name -> !name.equals("init"))
                .toList();
    }

    /** How long Compose gives a service to become healthy. */
    Duration startPeriod(String service) {
        return Duration.parse(
                "PT" + services.get(service).at("/healthcheck/start_period").asString());
    }

    List<PublishedPort> ports(String service) {
        return services.get(service)
                .path("ports")
                .valueStream()
                .map(port -> new PublishedPort(
                        port.path("host_ip").asString(""),
                        port.get("published").asInt(),
                        port.get("target").asInt()))
                .toList();
    }

    List<PublishedPort> ports() {
        return nodes().stream().flatMap(node -> ports(node).stream()).toList();
    }
}
