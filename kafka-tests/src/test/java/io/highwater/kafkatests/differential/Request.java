package io.highwater.kafkatests.differential;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;

/**
 * A request for both clusters, and where to send it. Each method returns a changed copy.
 *
 * <p>Fields are written as the inside of a YAML map, under the names of Kafka's message classes. Those that a version
 * lacks are left out, one value may stand for a list of one, and {@code of: NAME} gives a topic's name and id at once.
 * See {@link Aliases} for ids, and {@link Batches} for records.
 */
public final class Request implements Cloneable {
    final ApiKeys api;
    Map<String, Object> fields = Map.of();
    Route route = side -> 1;
    Set<Difference> differences = Set.of();
    Predicate<String> compared = path -> true;
    Predicate<Reply> settled = reply -> true;

    @Nullable
    Short version;

    /** Chooses a broker, by its number. */
    interface Route {
        int on(Side side);
    }

    private Request(ApiKeys api) {
        this.api = api;
    }

    /** A request for broker 1, which leads the partitions of {@link Both#topic}. */
    public static Request of(ApiKeys api, String fields, Object... arguments) {
        return new Request(api).with(fields, arguments);
    }

    /** Bytes, in the form that fields take. */
    public static String binary(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        return "!!binary '" + Base64.getEncoder().encodeToString(copy) + "'";
    }

    /** Adds or replaces fields at the top level. */
    public Request with(String more, Object... arguments) {
        Map<String, Object> all = new LinkedHashMap<>(fields);
        all.putAll(new Yaml().<Map<String, Object>>load("{" + more.formatted(arguments) + "}"));
        return changed(copy -> copy.fields = all);
    }

    public Request to(int broker) {
        return changed(copy -> copy.route = side -> broker);
    }

    public Request toCoordinator(CoordinatorType type, String key) {
        return changed(copy -> copy.route = side -> side.coordinator(type, key));
    }

    /** For any broker but the one that it would go to. */
    public Request misrouted() {
        return changed(copy -> copy.route = side -> route.on(side) % Brokers.COUNT + 1);
    }

    /** In this version, whichever the run is in. */
    public Request version(int pinned) {
        return changed(copy -> copy.version = (short) pinned);
    }

    /** Allows a difference, which must then show somewhere in the run. */
    public Request differing(Difference difference) {
        Set<Difference> all = EnumSet.of(difference);
        all.addAll(differences);
        return changed(copy -> copy.differences = all);
    }

    /** For replies that list all that a cluster has: of this list, only the script's own element is compared. */
    public Request only(String list, String key) {
        return changed(
                copy -> copy.compared = path -> !path.contains(list + "[") || path.contains(list + "[" + key + "]"));
    }

    /** Makes {@link Both#await} also wait for a field whose path ends so to have this value. */
    public Request until(String pathEnd, Object value) {
        return changed(
                copy -> copy.settled = settled.and(reply -> reply.all(pathEnd).contains(value.toString())));
    }

    private Request changed(Consumer<Request> change) {
        try {
            Request copy = (Request) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
