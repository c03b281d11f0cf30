package io.highwater.admin.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;

class BodyParserTest {
    private static final List<String> PIECES =
            List.of("x", "plain text", "y".repeat(9_000), "\\\"", "\\\\", "\\n", "\\u00e9", "é", "€", "😀", "\", \"");

    private final JsonMapper ours = new JsonMapper(new BodyParser.Factory(JsonFactory.builder()));

    @Test
    void everyByteAtEveryPlaceIsTakenOrRefusedAsJacksonDoes() {
        for (int place = 0; place < 22; place++) {
            for (int value = 0; value < 256; value++) {
                byte[] body = ("[\"" + "x".repeat(20) + "\"]").getBytes(StandardCharsets.UTF_8);
                body[2 + place] = (byte) value;
                assertReadAlike(body, body.length);
            }
        }
    }

    @Test
    void soAreBodiesThatArriveInPiecesOrAreCutShort() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            StringBuilder json = new StringBuilder("[\"");
            random.ints(random.nextInt(12), 0, PIECES.size()).forEach(piece -> json.append(PIECES.get(piece)));
            byte[] body = json.append(round % 4 == 0 ? "" : "\"]").toString().getBytes(StandardCharsets.UTF_8);
            assertReadAlike(body, 1 + random.nextInt(round % 2 == 0 ? 20 : 20_000));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkIsSkippedAndOnlyUtf8IsReadAsBytes(String encoding) throws Exception {
        byte[] body = "\uFEFF[\"plain é\"]".getBytes(encoding);

        assertThat(read(ours, body, 1)).containsExactly("plain é");
        try (JsonParser parser = ours.createParser(new ByteArrayInputStream(body))) {
            assertThat(parser instanceof BodyParser).isEqualTo(encoding.equals("UTF-8"));
        }
    }

    private void assertReadAlike(byte[] body, int pieceBytes) {
        assertThat(read(ours, body, pieceBytes)).isEqualTo(read(JsonMapper.shared(), body, pieceBytes));
    }

    /** The strings, or what the client is told. */
    private static List<String> read(JsonMapper mapper, byte[] body, int pieceBytes) {
        InputStream inPieces = new ByteArrayInputStream(body) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, pieceBytes));
            }
        };
        try {
            return Stream.of(mapper.readValue(inPieces, JsonText[].class))
                    .map(text -> new String(text.utf8(), StandardCharsets.UTF_8))
                    .toList();
        } catch (JacksonException e) {
            return List.of(JsonErrors.describe(e));
        }
    }
}
