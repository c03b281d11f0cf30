package io.highwater.admin.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.admin.http.JsonText;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class EncodingTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.10",
                "-0.0",
                "1e400",
                "true",
                "\"a\\\"é😀\"",
                "[]",
                "{\"b\":[12345678901234567890.10,null],\"a\":{}}"
            })
    void jsonIsStoredAndShownAsItWasSpelt(String json) throws Exception {
        byte[] stored = Encoding.JSON.toBytes("value", parse(json));

        assertThat(stored).asString(StandardCharsets.UTF_8).isEqualTo(json);
        assertThat(JsonMapper.shared().writeValueAsString(Encoding.JSON.fromBytes(stored)))
                .isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "plain", "{", "1 2", "1,\"offset\":7", "{}}", "\uFEFF{}"})
    void onlyOneWholeJsonValueGetsIntoAnAnswer(String stored) {
        assertThatThrownBy(() -> Encoding.JSON.fromBytes(stored.getBytes(StandardCharsets.UTF_8)))
                .isInstanceOf(Encoding.Unfit.class);
    }

    @Test
    void longStringsSurviveBeingCopiedInPieces() {
        String json = JsonMapper.shared().writeValueAsString(List.of("a😀\"\n€".repeat(20_000), "", Map.of("k", "v")));

        assertThat(Encoding.JSON.toBytes("value", parse(json)))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo(json);
    }

    @Test
    void noCharacterIsEverReplaced() {
        assertThatThrownBy(() -> Encoding.TEXT.fromBytes(new byte[] {'a', (byte) 0xff}))
                .isInstanceOf(Encoding.Unfit.class);
        assertThatThrownBy(() -> Encoding.TEXT.toBytes("value", parse("\"\\ud83d\"")))
                .hasCauseInstanceOf(CharacterCodingException.class);
        assertThatThrownBy(() -> Encoding.JSON.toBytes("value", parse("[\"\\ud83d\"]")))
                .hasCauseInstanceOf(CharacterCodingException.class);
    }

    private static JsonText parse(String json) {
        return JsonMapper.shared().readValue(json.getBytes(StandardCharsets.UTF_8), JsonText.class);
    }
}
