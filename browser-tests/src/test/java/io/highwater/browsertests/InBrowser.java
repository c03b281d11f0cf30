package io.highwater.browsertests;

import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.highwater.systemtests.support.Eventually;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Each test has a new tab, and leaves a screenshot of its end. The fourth broker gives replicas somewhere to move. */
@HighwaterTest(brokers = 4)
@ExtendWith(InBrowser.OneChromium.class)
abstract class InBrowser {
    LocalCluster cluster;
    Chromium chromium;
    Rest rest;
    KafkaClients clients;
    Tab tab;

    @BeforeEach
    void openTab(LocalCluster cluster, Chromium chromium) {
        PlaywrightAssertions.setDefaultAssertionTimeout(Eventually.LIMIT.toMillis());
        this.cluster = cluster;
        this.chromium = chromium;
        rest = Rest.of(cluster);
        clients = KafkaClients.of(cluster);
        tab = new Tab(chromium, cluster.adminUri());
    }

    @AfterEach
    void closeTab(TestInfo test) {
        try (Tab closing = tab) {
            closing.screenshot(test.getTestMethod().orElseThrow().getName());
        }
    }

    static String newName(String prefix) {
        return prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** @param assignments each partition's brokers, as in {@code [[1,2,3]]} */
    String topicOn(String assignments) {
        String name = newName("orders");
        rest.post("/api/v1/topics", "{\"name\":\"%s\",\"assignments\":%s}".formatted(name, assignments))
                .expect(201);
        return name;
    }

    /** Writes to partition 0. */
    void write(String topic, String... values) {
        String records = "{\"partition\":0,\"value\":\"" + String.join("\"},{\"partition\":0,\"value\":\"", values);
        rest.post("/api/v1/topics/" + topic + "/records", "{\"records\":[" + records + "\"}]}")
                .expect(200);
    }

    static final class OneChromium implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Chromium.class;
        }

        @Override
        public Chromium resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(Chromium.class, type -> new Chromium(), Chromium.class);
        }
    }
}
