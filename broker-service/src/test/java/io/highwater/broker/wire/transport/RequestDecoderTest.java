package io.highwater.broker.wire.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;

class RequestDecoderTest {
    private static String read(byte[] text) {
        return new RequestDecoder(ByteBuffer.wrap(text), ApiKeys.METADATA.id, 1 << 20, false).readString(text.length);
    }

    @Test
    void textThatNoReplyCouldRepeatIsRefused() {
        byte[] noUtf8 = new byte[Short.MAX_VALUE / 3 + 1];
        Arrays.fill(noUtf8, (byte) 0xFF);

        assertThatThrownBy(() -> read(noUtf8)).isInstanceOf(BadRequest.class).hasMessageContaining("not UTF-8");
    }

    @Test
    void theLongestValidTextIsRead() {
        String longest = "€".repeat(Short.MAX_VALUE / 3) + "x";

        assertThat(read(longest.getBytes(UTF_8))).isEqualTo(longest);
    }
}
