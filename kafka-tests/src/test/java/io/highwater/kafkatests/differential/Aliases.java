package io.highwater.kafkatests.differential;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Names for the values that each cluster chooses for itself, so that one script fits both. A topic's id goes by the
 * topic's name and a broker's by {@code broker-N}. The others are numbered as they first appear: {@code member-1},
 * {@code producer-1}, {@code session-1}, {@code cluster-1}.
 */
final class Aliases {
    private static final String BROKER = "broker-";

    private final Brokers brokers;
    private final Map<String, Map<String, String>> aliasesByKind = new HashMap<>();
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, Uuid> topicIds = new HashMap<>();
    private final Map<Uuid, String> topicNames = new HashMap<>();

    Aliases(Brokers brokers) {
        this.brokers = brokers;
    }

    String alias(String kind, Object value) {
        Map<String, String> aliases = aliasesByKind.computeIfAbsent(kind, key -> new HashMap<>());
        String alias = aliases.computeIfAbsent(value.toString(), key -> kind + "-" + (aliases.size() + 1));
        values.put(alias, value.toString());
        return alias;
    }

    /** A value that the script chose is the same on both sides, so it needs no other name. */
    String chosen(String kind, String text) {
        if (!values.containsKey(text)) {
            aliasesByKind.computeIfAbsent(kind, key -> new HashMap<>()).put(text, text);
        }
        return value(text);
    }

    /** What an alias stands for. Any other text stands for itself. */
    String value(String text) {
        return text.matches(BROKER + "\\d+")
                ? String.valueOf(brokers.idOf(Integer.parseInt(text.substring(BROKER.length()))))
                : values.getOrDefault(text, text);
    }

    String broker(int id) {
        return id < 0 ? String.valueOf(id) : BROKER + brokers.numberOf(id);
    }

    String port(int port) {
        return brokers.listeningOn(port).map(node -> broker(node.id())).orElse(String.valueOf(port));
    }

    /** The id that the cluster gave this topic, or else one that it does not know. */
    Uuid topicId(String name) {
        UUID madeUp = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
        Uuid id = topicIds.getOrDefault(
                name, new Uuid(madeUp.getMostSignificantBits(), madeUp.getLeastSignificantBits()));
        topicNames.put(id, name);
        return id;
    }

    String topic(Uuid id, @Nullable String nameBesideIt) {
        if (id.equals(Uuid.ZERO_UUID)) {
            return "";
        }
        if (nameBesideIt != null && !nameBesideIt.isEmpty() && topicNames.putIfAbsent(id, nameBesideIt) == null) {
            topicIds.put(nameBesideIt, id);
        }
        return topicNames.getOrDefault(id, id.toString());
    }
}
