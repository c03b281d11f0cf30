package io.highwater.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.ClusterImage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;

/** Each case is the headers of a request, as a browser, a proxy or a tool sends them. */
class OwnOriginOnlyTest {
    private static ConfigurableApplicationContext service;

    @BeforeAll
    static void start() {
        service = TestService.builder((ImageSource) () -> ClusterImage.EMPTY)
                .run(
                        "--highwater.cluster-id=test",
                        "--highwater.cluster-secret=hush",
                        "--highwater.controllers=1@controller-1:8181",
                        "--highwater.advertised-host=broker-1",
                        "--highwater.allowed-hosts=admin, Log.Example:8000,*.cluster.example,",
                        "--server.forward-headers-strategy=native");
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Host: 127.0.0.1:8080",
                "Host: [::1]:8080",
                "Host: 192.0.2.7",
                "Host: LOCALHOST.:8080",
                "Host: admin:8080",
                "Host: broker-1:8081",
                "Host: controller-1:8181",
                "Host: a.cluster.example",
                "Host: peer.example | Authorization: Bearer hush",
                "Host: localhost:8080 | Origin: http://localhost:8080 | Sec-Fetch-Site: same-origin",
                "Host: 192.0.2.7:8080 | Origin: http://192.0.2.7:8080",
                "Host: localhost:8080 | Sec-Fetch-Site: none",
                "Host: localhost:8080 | Sec-Fetch-Site: cross-site | Sec-Fetch-Dest: document",
                "Host: 127.0.0.1:8080 | Origin: https://proxy.example | Sec-Fetch-Site: same-origin",
                "Host: 127.0.0.1:8080 | Origin: http://proxy.example:81 | X-Forwarded-Host: proxy.example:81",
                "Host: 127.0.0.1:8080 | Origin: http://log.example:8000",
                "Host: log.example | Origin: http://log.example:8000"
            })
    void toolsPeersProxiesAndItsOwnPagesAreServed(String headers) throws IOException {
        assertThat(ask("GET", headers)).startsWith("HTTP/1.1 200").contains("X-Frame-Options: DENY");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Host: other.example:8080",
                "Host: other.example:8080 | Origin: http://other.example:8080 | Sec-Fetch-Site: same-origin",
                "Host: other.example:8080 | X-Forwarded-Host: localhost:8080",
                "Host: other.example:8080 | Authorization: Bearer guess",
                "Host: localhost.other.example",
                "Host: 127.0.0.1.other.example",
                "Host: othercluster.example",
                "Host: localhost:8080 | Sec-Fetch-Site: cross-site | Sec-Fetch-Dest: script",
                "Host: localhost:8080 | Sec-Fetch-Site: cross-site | Sec-Fetch-Dest: iframe",
                "Host: localhost:8080 | Origin: http://localhost:3000 | Sec-Fetch-Site: same-site",
                "Host: 192.0.2.7:8080 | Origin: http://other.example",
                "Host: 192.0.2.7:8080 | Origin: http://192.0.2.7:3000",
                "Host: 192.0.2.7:8080 | Origin: null",
                "Host: log.example:8000 | Origin: http://log.example:3000",
                "Host: a.cluster.example | Origin: http://b.cluster.example"
            })
    void pagesOfOtherOriginsAreRefusedWhateverTheyAsk(String headers) throws IOException {
        for (String method : List.of("GET", "POST", "OPTIONS")) {
            assertThat(ask(method, headers))
                    .startsWith("HTTP/1.1 403")
                    .contains("highwater.allowed-hosts")
                    .doesNotContain("Access-Control-Allow");
        }
    }

    @Test
    void aFormOfAnotherOriginIsNoLink() throws IOException {
        assertThat(ask("POST", "Host: localhost | Sec-Fetch-Site: cross-site | Sec-Fetch-Dest: document"))
                .startsWith("HTTP/1.1 403");
    }

    @Test
    void aUrlIsNoHost() {
        assertThatThrownBy(() -> new HostSettings(List.of("https://log.example/"), "broker-1"))
                .hasMessageContainingAll("highwater.allowed-hosts", "https://log.example/");
    }

    private static String ask(String method, String headers) throws IOException {
        int port = service.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            String request = method + " /actuator/health/liveness HTTP/1.1\r\n" + headers.replace(" | ", "\r\n")
                    + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
