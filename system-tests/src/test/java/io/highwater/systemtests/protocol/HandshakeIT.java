package io.highwater.systemtests.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Manual;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(ProtocolCluster.class)
class HandshakeIT {
    private final Cluster cluster;
    private final RawClient client;

    HandshakeIT(Cluster cluster) {
        this.cluster = cluster;
        this.client = cluster.connect(1);
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private static ApiVersionsRequestData hello() {
        return new ApiVersionsRequestData().setClientSoftwareName("raw").setClientSoftwareVersion("1");
    }

    private static Map<String, String> ranges(ApiVersionsResponseData reply) {
        return reply.apiKeys().stream()
                .collect(Collectors.toMap(
                        api -> ApiKeys.forId(api.apiKey()).name,
                        api -> api.minVersion() + (api.maxVersion() > api.minVersion() ? "-" + api.maxVersion() : "")));
    }

    private Errors errorOf(ApiVersionsRequestData request) throws IOException {
        return Errors.forCode(
                client.call(5, request, ApiVersionsResponseData.class).errorCode());
    }

    @Test
    void everyVersionAdvertisesTheManualsTableAndNothingElse() throws Exception {
        Map<String, String> table = Manual.page("kafka-protocol.md").table("APIs").stream()
                .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));

        for (int version = 0; version <= 5; version++) {
            assertThat(ranges(client.call(version, hello(), ApiVersionsResponseData.class)))
                    .containsExactlyInAnyOrderEntriesOf(table);
        }
    }

    @Test
    void aClientFromTheFutureIsToldInVersionZeroHowToAskAgain() throws Exception {
        client.write(HexFormat.of().parseHex("0000000b" + "0012" + "0063" + "0000002a" + "ffff" + "00"));

        ByteBufferAccessor frame = client.readFrame();
        assertThat(frame.readInt()).isEqualTo(42);
        ApiVersionsResponseData reply = new ApiVersionsResponseData(frame, (short) 0);
        assertThat(reply.errorCode()).isEqualTo(Errors.UNSUPPORTED_VERSION.code());
        assertThat(ranges(reply)).isEqualTo(Map.of("ApiVersions", "0-5"));
        assertThat(errorOf(hello())).isEqualTo(Errors.NONE);
    }

    @Test
    void aClientThatMeantAnotherBrokerIsToldToStartOver() throws Exception {
        String clusterId = cluster.admin().describeCluster().clusterId().get();

        assertThat(errorOf(hello().setClusterId(clusterId).setNodeId(1))).isEqualTo(Errors.NONE);
        assertThat(errorOf(hello().setClusterId(clusterId).setNodeId(2))).isEqualTo(Errors.REBOOTSTRAP_REQUIRED);
        assertThat(errorOf(hello().setClusterId("another").setNodeId(1))).isEqualTo(Errors.REBOOTSTRAP_REQUIRED);
        assertThat(errorOf(hello().setNodeId(1))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorOf(hello().setClientSoftwareName("no spaces"))).isEqualTo(Errors.INVALID_REQUEST);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "474554202f20485454502f312e310d0a0d0a", // GET / HTTP/1.1
                "160301020001", // The start of a TLS handshake
                "ffffffff", // A negative size
                "0000000a" + "7fff0000" + "00000001ffff", // An unknown API
                "0000000a" + "00000002" + "00000001ffff", // Produce version 2
                "0000000b" + "00030063" + "00000001ffff00", // Metadata version 99
                "0000000e" + "00030001" + "00000001ffff" + "7fffffff" // Metadata for two billion topics, and none given
            })
    void garbageClosesOnlyItsOwnConnection(String hex) throws Exception {
        try (RawClient confused = cluster.connect(1)) {
            confused.write(HexFormat.of().parseHex(hex));

            assertThat(confused.closedByBroker()).isTrue();
        }
        assertThat(errorOf(hello())).isEqualTo(Errors.NONE);
    }
}
