package io.highwater.benchmarks.records;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** Lines like those of a shop's event stream: the same field names, a few common words, and ids that never repeat. */
final class JsonEvents {
    private static final List<String> TYPES = List.of("view", "search", "add_to_cart", "checkout", "refund", "review");
    private static final List<String> COUNTRIES = List.of("BR", "DE", "FR", "GB", "IN", "JP", "NG", "US");
    private static final List<String> WORDS = List.of(
            "black",
            "blue",
            "cable",
            "chair",
            "cotton",
            "desk",
            "garden",
            "glass",
            "kitchen",
            "lamp",
            "large",
            "leather",
            "set",
            "shirt",
            "small",
            "steel",
            "travel",
            "white",
            "wireless",
            "wooden");

    private JsonEvents() {}

    static byte[] generate(long seed, int sizeBytes) {
        SplittableRandom random = new SplittableRandom(seed);
        StringBuilder lines = new StringBuilder();
        for (long time = 1_700_000_000_000L; lines.length() < sizeBytes; time += random.nextInt(50)) {
            lines.append("{\"id\":\"" + HexFormat.of().toHexDigits(random.nextLong())
                    + "\",\"time\":" + time
                    + ",\"type\":\"" + any(TYPES, random)
                    + "\",\"user\":" + random.nextInt(10_000_000)
                    + ",\"session\":\"" + HexFormat.of().toHexDigits(random.nextLong())
                    + "\",\"country\":\"" + any(COUNTRIES, random)
                    + "\",\"product\":{\"sku\":" + random.nextInt(100_000)
                    + ",\"title\":\"" + any(WORDS, random) + " " + any(WORDS, random) + " " + any(WORDS, random)
                    + "\",\"cents\":" + random.nextInt(20_000) + "}}\n");
        }
        return Arrays.copyOf(lines.toString().getBytes(StandardCharsets.US_ASCII), sizeBytes);
    }

    private static String any(List<String> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
