package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.SecondProcess;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import io.highwater.testkit.Sandbox;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class DuplicateBrokerIT {

    @Test
    void aSecondLiveBrokerWithTheSameIdIsRefusedAndTheFirstGoesOn(LocalCluster cluster, @TempDir Path temp)
            throws Exception {
        Rest rest = Rest.of(cluster);
        String topic = rest.createTopic("duplicate", 3);
        JsonNode listeners = rest.get("/api/v1/brokers/1").expect(200).get("listeners");
        Path output = temp.resolve("output");

        try (Sandbox sandbox = Sandbox.under(temp)) {
            Process second = SecondProcess.of(Node.broker(1), cluster, sandbox.ports(), temp.resolve("data"))
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            try {
                eventually(() -> assertThat(output).content().contains("Another process has a session as broker 1"));

                Rest ofSecond = new Rest(
                        URI.create("http://127.0.0.1:" + sandbox.ports().http(Node.broker(1))));
                eventually(() -> assertThat(
                                ofSecond.get("/actuator/health/readiness").status())
                        .isEqualTo(503));
                for (int partition = 0; partition < 3; partition++) {
                    String record = "{\"records\":[{\"value\":\"v\",\"partition\":" + partition + "}]}";
                    rest.post("/api/v1/topics/" + topic + "/records", record).expect(200);
                }
            } finally {
                second.destroyForcibly().waitFor();
            }
        }

        JsonNode first = rest.get("/api/v1/brokers/1").expect(200);
        assertThat(first.get("listeners")).isEqualTo(listeners);
        assertThat(first.get("state").asString()).isEqualTo("ACTIVE");
    }
}
