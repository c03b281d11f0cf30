package io.highwater.admin.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.admin.http.JsonText;
import java.nio.ByteBuffer;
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
        assertThat(JsonMapper.shared().writeValueAsString(Encoding.JSON.fromBytes(ByteBuffer.wrap(stored))))
                .isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "plain", "{", "1 2", "1,\"offset\":7", "{}}", "\uFEFF{}"})
    void onlyOneWholeJsonValueGetsIntoAnAnswer(String stored) {
        assertThatThrownBy(() -> Encoding.JSON.fromBytes(StandardCharsets.UTF_8.encode(stored)))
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
        assertThatThrownBy(() -> Encoding.TEXT.fromBytes(ByteBuffer.wrap(new byte[] {'a', (byte) 0xff})))
                .isInstanceOf(Encoding.Unfit.class);
        assertThatThrownBy(() -> Encoding.TEXT.toBytes("value", parse("\"\\ud83d\"")))
                .hasCauseInstanceOf(CharacterCodingException.class);
        assertThatThrownBy(() -> Encoding.JSON.toBytes("value", parse("[\"\\ud83d\"]")))
                .hasCauseInstanceOf(CharacterCodingException.class);
    }

    @Test
    void everyByteAtEveryPlaceOfATextIsShownAsItIsOrRefused() throws Exception {
        for (int place = 0; place < 19; place++) {
            for (int value = 0; value < 256; value++) {
                byte[] around = "x".repeat(25).getBytes(StandardCharsets.UTF_8);
                around[3 + place] = (byte) value;
                ByteBuffer text = ByteBuffer.wrap(around, 3, 19).slice();
                if (value < 128) {
                    assertThat(shown(text)).isEqualTo(new String(around, 3, 19, StandardCharsets.UTF_8));
                } else {
                    assertThatThrownBy(() -> shown(text)).isInstanceOf(Encoding.Unfit.class);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 300, 20_000})
    void textOfAnyLengthComesBackAsItWentIn(int repeats) throws Exception {
        for (String piece : List.of("plain", "😀", "a😀\"\n€é")) {
            String text = piece.repeat(repeats);
            byte[] stored =
                    Encoding.TEXT.toBytes("value", parse(JsonMapper.shared().writeValueAsString(text)));

            assertThat(stored).isEqualTo(text.getBytes(StandardCharsets.UTF_8));
            assertThat(shown(ByteBuffer.wrap(stored))).isEqualTo(text);
        }
    }

    @Test
    void theValuesOfOneBodyStayApart() {
        JsonText[] values = JsonMapper.shared().readValue("[\"one\", \"\", {\"a\": 1}, \"two\"]", JsonText[].class);

        assertThat(values)
                .extracting(value -> new String(value.utf8(), StandardCharsets.UTF_8))
                .containsExactly("one", "", "{\"a\":1}", "two");
        assertThatThrownBy(() -> JsonMapper.shared().readValue("[\"\\ud83d\", \"\\ude00\"]", JsonText[].class))
                .hasCauseInstanceOf(CharacterCodingException.class);
    }

    private static String shown(ByteBuffer text) throws Encoding.Unfit {
        return JsonMapper.shared()
                .readValue(JsonMapper.shared().writeValueAsBytes(Encoding.TEXT.fromBytes(text)), String.class);
    }

    private static JsonText parse(String json) {
        return JsonMapper.shared().readValue(json.getBytes(StandardCharsets.UTF_8), JsonText.class);
    }
}
