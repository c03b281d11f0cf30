package io.highwater.kit.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kit.ClusterSecret;
import io.highwater.kit.InternalJson;
import io.highwater.kit.NodeAddress;
import io.highwater.kit.TestService;
import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The real client against a real web server. A socket that is never read stands in for a frozen controller. */
class ControllerClientTest {
    private static final Duration LONG = Duration.ofSeconds(30);
    private static final Command.Heartbeat HEARTBEAT = new Command.Heartbeat(1, 1, 7, Command.Heartbeat.Intent.SERVE);
    private static final Handlers HANDLERS = new Handlers();
    private static TestService service;

    @RestController
    static class Handlers implements ImageSource {
        final AtomicInteger standbyAnswers = new AtomicInteger();
        final Set<String> connections = ConcurrentHashMap.newKeySet();

        @PostMapping("/internal/v1/commands")
        byte[] command(@RequestBody byte[] json, HttpServletRequest request) {
            connections.add(request.getProtocol() + " from " + request.getRemotePort());
            if (standbyAnswers.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                throw new Refusal(ErrorCode.NOT_CONTROLLER, "standby");
            }
            if (InternalJson.MAPPER.readValue(json, Command.class) instanceof Command.Heartbeat heartbeat) {
                return InternalJson.MAPPER.writeValueAsBytes(new Reply.Done(heartbeat.imageVersion()));
            }
            throw new Refusal(ErrorCode.POLICY_VIOLATION, "Not today.");
        }

        @GetMapping("/internal/v1/changes")
        Updates changes(@RequestParam long after) {
            return new Updates(2, new UUID(0, after), List.of());
        }

        @Override
        public ClusterImage image() {
            return ClusterImage.EMPTY;
        }
    }

    @BeforeAll
    static void start() {
        service = new TestService(HANDLERS);
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void aThousandHeartbeatsShareOneHttp2Connection() {
        HANDLERS.connections.clear();
        try (ControllerClient client = client(TestService.SECRET, service.port())) {
            for (int i = 0; i < 1000; i++) {
                assertThat(client.send(HEARTBEAT, LONG).join()).isEqualTo(new Reply.Done(7));
            }
        }
        assertThat(HANDLERS.connections).singleElement().asString().startsWith("HTTP/2");
    }

    @Test
    void aRefusalArrivesWithItsCodeAndMessage() {
        try (ControllerClient client = client(TestService.SECRET, service.port())) {
            Refusal refusal = refusalOf(client.send(new Command.DeleteTopic(UUID.randomUUID()), LONG));

            assertThat(refusal.code()).isEqualTo(ErrorCode.POLICY_VIOLATION);
            assertThat(refusal).hasMessage("Not today.");
        }
    }

    @Test
    void aFrozenControllerIsPassedForOneThatWinsTheElectionMeanwhile() throws IOException {
        try (ServerSocket frozen = frozen();
                ControllerClient client = client(TestService.SECRET, frozen.getLocalPort(), service.port())) {
            HANDLERS.standbyAnswers.set(2);

            assertThat(client.send(HEARTBEAT, LONG).join()).isEqualTo(new Reply.Done(7));
        }
    }

    @Test
    void aFrozenControllerThatHoldsTheLongPollIsPassedToo() throws IOException {
        try (ServerSocket frozen = frozen();
                ControllerClient client = client(TestService.SECRET, frozen.getLocalPort(), service.port())) {
            assertThat(client.changes(9, Duration.ofMillis(100)).join().historyId())
                    .isEqualTo(new UUID(0, 9));
        }
    }

    @Test
    void whenNoneAnswersTheRefusalSaysWhatEachDid() throws IOException {
        try (ServerSocket frozen = frozen();
                ControllerClient client = client(TestService.SECRET, frozen.getLocalPort())) {
            Refusal refusal = refusalOf(client.send(HEARTBEAT, Duration.ofMillis(100)));

            assertThat(refusal.code()).isEqualTo(ErrorCode.NOT_CONTROLLER);
            assertThat(refusal).hasMessageContaining(frozen.getLocalPort() + ": silent");
        }
    }

    @Test
    void aWrongSecretIsNamedAndReachesNoHandler() {
        HANDLERS.connections.clear();
        try (ControllerClient client = client("guess", service.port())) {
            assertThat(refusalOf(client.send(HEARTBEAT, LONG))).hasMessageContaining("secret is missing or wrong");
        }
        assertThat(HANDLERS.connections).isEmpty();
    }

    private static ServerSocket frozen() throws IOException {
        return new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    }

    private static ControllerClient client(String secret, int... ports) {
        List<NodeAddress> controllers = IntStream.range(0, ports.length)
                .mapToObj(i -> new NodeAddress(i + 1, new Endpoint("127.0.0.1", ports[i])))
                .toList();
        return new ControllerClients(controllers, new ClusterSecret(secret), null).create();
    }

    static Refusal refusalOf(CompletableFuture<?> call) {
        return (Refusal) call.handle((value, failure) -> failure).join();
    }
}
