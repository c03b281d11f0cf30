package io.highwater.systemtests.compose;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.CommandResult;
import io.highwater.testkit.Installation;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * Runs a Compose file's services as plain processes, with the file's commands and environment and the image's files.
 * Only host names and paths are mapped: each container is a loopback address of its own, which its name resolves to
 * and which stands for 0.0.0.0 inside it, and each volume is a directory.
 */
final class Containers implements AutoCloseable {
    private static final String IMAGE = "/opt/highwater";
    private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");

    // As in a container, the command has a session of its own. It is killed when this JVM's end of its input closes.
    private static final String TETHER = "exec 3<&0; (read -r line <&3; kill -KILL $$) & exec setsid \"$@\"";

    private final ComposeFile file;
    private final Path directory;
    private final String subnet = "127." + ThreadLocalRandom.current().nextInt(1, 255) + "."
            + ThreadLocalRandom.current().nextInt(1, 255) + ".";
    private final Map<String, Process> processes = new HashMap<>();
    private final List<Forwarder> forwarders = new ArrayList<>();

    Containers(ComposeFile file, Path directory) throws IOException, InterruptedException {
        this.file = file;
        this.directory = directory;
        Files.write(
                directory.resolve("hosts"),
                file.nodes().stream().map(node -> address(node) + " " + node).toList());
        ProcessBuilder assemble = new ProcessBuilder(
                "sh",
                Installation.find().home().resolve("config/docker/assemble").toString(),
                image());
        assemble.environment().put("PATH", JDK + ":" + System.getenv("PATH"));
        CommandResult.of(assemble).success();
    }

    /** Runs init to its end, and then starts the rest. */
    void up() throws IOException, InterruptedException {
        init().success();
        for (String node : file.nodes()) {
            for (ComposeFile.PublishedPort port : file.ports(node)) {
                forwarders.add(new Forwarder(
                        new InetSocketAddress(port.hostAddress(), port.published()),
                        new InetSocketAddress(address(node), port.target())));
            }
            ProcessBuilder command = entryPoint(node);
            command.command().addAll(0, List.of("/bin/sh", "-c", TETHER, "sh"));
            processes.put(
                    node,
                    command.redirectErrorStream(true)
                            .redirectOutput(directory.resolve(node + ".txt").toFile())
                            .start());
        }
    }

    CommandResult init() throws IOException, InterruptedException {
        return CommandResult.of(entryPoint("init"));
    }

    CommandResult healthCheck(String node) throws IOException, InterruptedException {
        List<String> test = strings(file.services().get(node).at("/healthcheck/test"));
        assertThat(test).startsWith("CMD");
        return CommandResult.of(inside(
                node,
                test.stream()
                        .skip(1)
                        .map(word -> word.replace("127.0.0.1", address(node)))
                        .toList()));
    }

    /** Runs a class of these tests where the containers' names resolve, as in another container on their network. */
    CommandResult runOnNetwork(Class<?> main, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                JDK.resolve("java").toString(),
                hostsOption(),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        command.command().addAll(List.of(arguments));
        return CommandResult.of(command);
    }

    Process process(String node) {
        return processes.get(node);
    }

    String log(String node) throws IOException {
        return Files.readString(directory.resolve(node + ".txt"));
    }

    @Override
    public void close() throws IOException {
        processes.values().forEach(Process::destroyForcibly);
        processes.values().forEach(process -> process.onExit().join());
        for (Forwarder forwarder : forwarders) {
            forwarder.close();
        }
    }

    private ProcessBuilder entryPoint(String service) throws IOException {
        List<String> command = new ArrayList<>(List.of(IMAGE + "/bin/highwater"));
        command.addAll(strings(file.services().get(service).get("command")));
        return inside(service, command);
    }

    private ProcessBuilder inside(String service, List<String> words) throws IOException {
        JsonNode definition = file.services().get(service);
        Map<String, String> mapping = new HashMap<>(Map.of(IMAGE, image(), "0.0.0.0", address(service)));
        for (JsonNode volume : definition.path("volumes")) {
            Path mounted = Files.createDirectories(
                    directory.resolve("volumes").resolve(volume.get("source").asString()));
            mapping.put(volume.get("target").asString(), mounted.toString());
        }
        UnaryOperator<String> map = text -> mapping.keySet().stream()
                .filter(text::startsWith)
                .findFirst()
                .map(prefix -> mapping.get(prefix) + text.substring(prefix.length()))
                .orElseGet(() -> {
                    assertThat(text)
                            .as("a path of %s outside the image and its volumes", service)
                            .doesNotStartWith("/");
                    return text;
                });
        ProcessBuilder command =
                new ProcessBuilder(new ArrayList<>(words.stream().map(map).toList())).directory(directory.toFile());
        Map<String, String> environment = command.environment();
        environment.clear();
        environment.put("PATH", JDK + ":/usr/bin:/bin");
        environment.put("JAVA_TOOL_OPTIONS", hostsOption());
        definition
                .path("environment")
                .forEachEntry((name, value) -> environment.put(name, map.apply(value.asString())));
        return command;
    }

    private String address(String service) {
        return subnet + (file.nodes().indexOf(service) + 10);
    }

    private String image() {
        return directory.resolve("image").toString();
    }

    private String hostsOption() {
        return "-Djdk.net.hosts.file=" + directory.resolve("hosts");
    }

    private static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
