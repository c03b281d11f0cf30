package io.highwater.admin.groups;

import io.highwater.admin.http.BadRequest;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A request to set a group's offsets. Only its form is checked here. */
record NewOffsets(
        @Schema(description = "earliest, latest, or a time with its zone, like 2026-01-31T09:00:00Z") @Nullable
        String to,

        @Schema(description = "Goes with to. Default: the topics that the group has committed offsets for") @Nullable
        List<String> topics,

        @Schema(description = "In place of to") @Nullable List<Given> offsets) {

    /** Takes a zone as Z, +01, +0100 or +01:00. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .parseLenient()
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    /** @param offset of the next record to read */
    record Given(
            @Nullable String topic,
            @Nullable Integer partition,
            @Nullable Long offset) {}

    sealed interface Target {}

    /** @param topics empty for those of the group's commits */
    record Position(OffsetSpec spec, List<String> topics) implements Target {}

    record Exact(Map<TopicPartition, Long> offsets) implements Target {}

    Target target() {
        if (to != null && offsets == null) {
            if (topics != null && (topics.isEmpty() || topics.contains(null))) {
                throw BadRequest.of("topics must list names, as in [\"orders\"]. Leave it out for all of the group's.");
            }
            return new Position(spec(to), topics == null ? List.of() : topics);
        }
        if (offsets != null && to == null && topics == null) {
            return new Exact(byPartition(offsets));
        }
        throw BadRequest.of("Give either to, with topics if you like, or offsets alone, as in {\"to\": \"earliest\"} or"
                + " {\"offsets\": [{\"topic\": \"orders\", \"partition\": 0, \"offset\": 40}]}.");
    }

    private static OffsetSpec spec(String to) {
        return switch (to.toLowerCase(Locale.ROOT)) {
            case "earliest" -> OffsetSpec.earliest();
            case "latest" -> OffsetSpec.latest();
            // To a broker, negative times are codes, such as -1 for the end.
            default -> OffsetSpec.forTimestamp(Math.max(0, epochMillis(to)));
        };
    }

    static long epochMillis(String time) {
        try {
            return OffsetDateTime.parse(time.replace(' ', 'T'), TIME)
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException e) {
            throw BadRequest.of("to must be earliest, latest, or a time with its zone, like 2026-01-31T09:00:00Z or"
                    + " 2026-01-31T10:00:00+01:00, not " + BadRequest.quote(time) + ".");
        }
    }

    private static Map<TopicPartition, Long> byPartition(List<Given> offsets) {
        if (offsets.isEmpty()) {
            throw BadRequest.of("offsets is empty. Give at least one, with its topic, partition and offset.");
        }
        Map<TopicPartition, Long> wanted = new HashMap<>();
        for (Given given : offsets) {
            String field = "offsets[" + wanted.size() + "]";
            if (given == null || given.topic() == null || given.partition() == null || given.offset() == null) {
                throw BadRequest.of(field + " is incomplete. Give its topic, partition and offset.");
            }
            if (wanted.put(new TopicPartition(given.topic(), given.partition()), given.offset()) != null) {
                throw BadRequest.of(field + " repeats partition " + given.partition() + " of "
                        + BadRequest.quote(given.topic()) + ". Give each partition once.");
            }
        }
        return wanted;
    }
}
