package io.highwater.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.highwater.kit.controller.ControllerClient;
import io.highwater.kit.controller.ControllerClients;
import io.highwater.kit.controller.Event;
import io.highwater.kit.controller.EventQuery;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.refusal.ErrorCode;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** The whole service, called as brokers call it. */
class ControllerApplicationTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<Integer> ports = Fixtures.freePorts(4);
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    private Path directory;

    private ConfigurableApplicationContext start(int controllers) {
        return SpringApplication.run(
                ControllerApplication.class,
                "--highwater.cluster-id=" + Fixtures.CLUSTER_ID,
                "--highwater.cluster-secret=secret",
                "--highwater.data-dir=" + directory,
                "--highwater.session-timeout=1h",
                "--server.port=" + ports.get(0),
                "--highwater.controllers=1@127.0.0.1:" + ports.get(0),
                "--highwater.raft-peers="
                        + IntStream.rangeClosed(1, controllers)
                                .mapToObj(id -> id + "@127.0.0.1:" + ports.get(id))
                                .collect(Collectors.joining(",")));
    }

    private HttpResponse<String> get(String path) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + ports.get(0) + path);
        return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void aBrokerRegistersFollowsTheChangesAndIsFencedWhenItsPortCloses() throws Exception {
        try (var service = start(1);
                ControllerClient client =
                        service.getBean(ControllerClients.class).create()) {
            await().atMost(PATIENCE)
                    .until(() -> get("/actuator/health/readiness").statusCode() == 200);
            long version;
            try (ServerSocket port = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
                var registration = Fixtures.registration(1, UUID.randomUUID(), null, port.getLocalPort());
                long epoch = client.send(registration, PATIENCE).get().brokerEpoch();
                client.send(new Command.Heartbeat(1, epoch, epoch, Command.Heartbeat.Intent.SERVE), PATIENCE)
                        .get();
                version = client.send(Fixtures.creation("orders", 2, 1), PATIENCE)
                        .get()
                        .imageVersion();
                assertRefused(
                        client.send(Fixtures.creation("more", 1, 2), PATIENCE), ErrorCode.INVALID_REPLICATION_FACTOR);
                assertRefused(
                        client.send(Fixtures.registration(2, null, null, 1), PATIENCE), ErrorCode.INVALID_REQUEST);
                port.accept().close();
            }

            ChangeSet fence =
                    client.changes(version, Duration.ofSeconds(20)).get().sets().get(0);
            assertThat(fence.changes().get(0)).hasFieldOrPropertyWithValue("reason", ChangeReason.BROKER_DOWN);
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(get("/actuator/prometheus").body())
                            .contains(
                                    "highwater_controller_active 1",
                                    "highwater_isr_changes_total{change=\"shrink\"} 2"));
            assertThat(get("/actuator/isr/orders").body()).contains("\"leader\":null", "\"elr\":[1]");
            assertThat(client.events(new EventQuery("orders", 1, null, 10), PATIENCE)
                            .get()
                            .items())
                    .extracting(Event::reason)
                    .containsExactly("BROKER_DOWN");
            assertThat(client.events(new EventQuery("orders&limit=0", null, null, 10), PATIENCE)
                            .get()
                            .items())
                    .isEmpty();
            assertThat(get("/internal/v1/changes").statusCode()).isEqualTo(401);
        }
    }

    @Test
    void withoutTheOthersAControllerIsAliveButNotReady() throws Exception {
        try (var service = start(3);
                ControllerClient client =
                        service.getBean(ControllerClients.class).create()) {
            assertThat(get("/actuator/health/liveness").statusCode()).isEqualTo(200);
            assertThat(get("/actuator/health/readiness").statusCode()).isEqualTo(503);
            assertRefused(client.send(Fixtures.creation("t", 1, 1), PATIENCE), ErrorCode.NOT_CONTROLLER);
        }
    }

    @Test
    void aCallThatCannotBeReadIsRefusedWithItsCause() throws Exception {
        try (var service = start(1)) {
            assertThat(call("POST", "commands", "{")).startsWith("400").contains("cannot be read");
            assertThat(call("POST", "commands", "null")).startsWith("400").contains("lacks a value");
            assertThat(call("POST", "commands", "{\"type\":\"FindVersion\",\"urgent\":true}"))
                    .startsWith("400")
                    .contains("urgent");
            assertThat(call("GET", "changes?after=soon", "")).startsWith("400").contains("after");
            assertThat(call("GET", "changes?waitMs=-1", "")).startsWith("400").contains("waitMs");
            assertThat(call("GET", "commands", "")).startsWith("405").contains("POST");
        }
    }

    @Test
    void callersThatHangUpAreNoFault() throws Exception {
        try (var service = start(1);
                ControllerClient client =
                        service.getBean(ControllerClients.class).create()) {
            await().atMost(PATIENCE)
                    .until(() -> get("/actuator/health/readiness").statusCode() == 200);
            long version = client.changes(0, Duration.ZERO).get().sets().get(0).version();
            ListAppender<ILoggingEvent> log = new ListAppender<>();
            log.start();
            ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).addAppender(log);

            var cancelled = client.changes(version, Duration.ofSeconds(1));
            try (ControllerClient leaving =
                    service.getBean(ControllerClients.class).create()) {
                leaving.changes(version, Duration.ofSeconds(1));
                client.changes(version, Duration.ofMillis(300)).get();
            }
            cancelled.cancel(false);

            assertThat(client.changes(version, Duration.ofMillis(1500)).get().sets())
                    .isEmpty();
            assertThat(List.copyOf(log.list))
                    .filteredOn(line -> !line.getLoggerName().startsWith("org.apache.ratis"))
                    .noneMatch(line -> line.getLevel().isGreaterOrEqual(Level.WARN));
        }
    }

    private String call(String method, String path, String body) throws Exception {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.get(0) + "/internal/v1/" + path))
                        .header("Authorization", "Bearer secret")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    @Test
    void aBurstOfCallsLeavesNoBuffersBehind() throws Exception {
        try (var service = start(1);
                ControllerClient client =
                        service.getBean(ControllerClients.class).create()) {
            await().atMost(PATIENCE)
                    .until(() -> get("/actuator/health/readiness").statusCode() == 200);
            long version = client.changes(0, Duration.ZERO).get().sets().get(0).version();
            long before = liveRequests();

            CompletableFuture.allOf(IntStream.range(0, 50)
                            .mapToObj(call -> client.changes(version, Duration.ofSeconds(1)))
                            .toArray(CompletableFuture[]::new))
                    .get();

            await().untilAsserted(() -> assertThat(liveRequests()).isLessThanOrEqualTo(before));
        }
    }

    @Test
    void theThreadsOfABurstEndWhileCallsGoOn() throws Exception {
        try (var service = start(1)) {
            var server = (TomcatWebServer) ((WebServerApplicationContext) service).getWebServer();
            var threads = (ThreadPoolExecutor)
                    server.getTomcat().getConnector().getProtocolHandler().getExecutor();
            CompletableFuture<Void> burstEnds = new CompletableFuture<>();
            IntStream.range(0, 40).forEach(call -> threads.execute(burstEnds::join));
            int peak = threads.getPoolSize();
            burstEnds.complete(null);
            assertThat(peak).isGreaterThanOrEqualTo(40);

            await().atMost(PATIENCE).untilAsserted(() -> {
                get("/actuator/health/liveness");
                assertThat(threads.getPoolSize()).isEqualTo(10);
            });
        }
    }

    private static long liveRequests() throws JMException {
        Object histogram = ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
        Matcher row = Pattern.compile("(?m)(\\d+) +\\d+ +org\\.apache\\.coyote\\.Request$")
                .matcher(histogram.toString());
        assertThat(row.find()).isTrue();
        return Long.parseLong(row.group(1));
    }

    private static void assertRefused(CompletableFuture<?> answer, ErrorCode code) {
        assertThatThrownBy(answer::get).cause().hasFieldOrPropertyWithValue("code", code);
    }
}
