package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.records.Verifier;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Uses a new topic over REST, with long polls that are answered, that are abandoned, and that lose their topic. */
final class RestVisits implements Activity {
    private static final List<String> VIEWS = List.of(
            "/cluster", "/brokers", "/topics", "/partitions", "/groups", "/transactions", "/events", "/traffic");
    private static final Duration POLL_ARRIVAL = Duration.ofMillis(200);

    private final Stage stage;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    RestVisits(Stage stage) {
        this.stage = stage;
    }

    @Override
    public void episode(int number) {
        stage.withName(topic -> {
            String path = "/topics/" + topic;
            String poll = "/records?offset=0&waitMs=30000";
            expect(send("POST", "/topics", "{\"name\":\"" + topic + "\",\"partitions\":2}"));
            var answered = send("GET", path + "/partitions/0" + poll, "");
            var orphaned = send("GET", path + "/partitions/1" + poll, "");
            URI root = stage.cluster.adminUri();
            Hangups.after(
                    root.getAuthority(),
                    ("GET /api/v1" + path + "/partitions/1" + poll + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
                            .getBytes(StandardCharsets.US_ASCII));
            Patience.pause(POLL_ARRIVAL);

            String value = "\"value\":\"" + UUID.randomUUID() + "\"";
            expect(send("POST", path + "/records", "{\"records\":[{\"partition\":0," + value + "}]}"));
            // An empty page is right if the write took longer than the wait.
            if (!expect(answered).contains(value)
                    && !expect(send("GET", path + "/partitions/0/records", "")).contains(value)) {
                throw new Verifier.Violation("A record that was written over REST cannot be read");
            }

            expect(send("PUT", "/groups/" + topic + "/offsets", "{\"to\":\"latest\",\"topics\":[\"" + topic + "\"]}"));
            expect(send("GET", "/groups/" + topic, ""));
            expect(send("GET", VIEWS.get(number % VIEWS.size()), ""));
            expect(send("PATCH", path, "{\"configs\":{\"retention.ms\":\"60000\"}}"));
            expect(send("DELETE", path + "/partitions/0/records?before=1", ""));
            expect(send("DELETE", path, ""));
            Patience.get("the end of a long poll whose topic is gone", orphaned);
        });
    }

    private CompletableFuture<HttpResponse<String>> send(String method, String path, String json) {
        return http.sendAsync(
                HttpRequest.newBuilder(stage.cluster.adminUri().resolve("/api/v1" + path))
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static String expect(CompletableFuture<HttpResponse<String>> call) {
        HttpResponse<String> answer = Patience.get("the admin API", call);
        if (answer.statusCode() / 100 != 2) {
            throw new BenchmarkFailure(answer.request() + " was answered " + answer.body());
        }
        return answer.body();
    }
}
