package io.highwater.kafkatests.differential;

import static org.apache.kafka.common.protocol.ApiKeys.CREATE_TOPICS;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_OFFSETS;
import static org.apache.kafka.common.protocol.ApiKeys.METADATA;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Apache Kafka and Highwater, as one cluster for a {@link Script} to talk to. Every reply is compared in whole. A script
 * also names the errors that it expects of Kafka, so that it cannot pass by making the same mistake on both sides.
 */
public final class Both {
    private static final Duration SETTLING_LIMIT = Duration.ofSeconds(30);
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final Edge edge;
    private final Brokers highwaterBrokers;
    private final Side kafka;
    private final Side highwater;
    private final Comparison comparison = new Comparison();
    private final Set<ApiKeys> covered = EnumSet.noneOf(ApiKeys.class);

    /** A request whose reply is still to be read. */
    public interface Pending {
        Reply receive(Errors... expected);
    }

    Both(Edge edge, Brokers kafka, Brokers highwater) {
        this.edge = edge;
        this.highwaterBrokers = highwater;
        this.kafka = new Side(kafka);
        this.highwater = new Side(highwater);
    }

    public boolean highest() {
        return edge == Edge.HIGHEST;
    }

    public <T> T either(T inTheLowestVersion, T inTheHighest) {
        return highest() ? inTheHighest : inTheLowestVersion;
    }

    public List<ApiKeys> advertised() {
        return highwaterBrokers.advertised().stream()
                .map(api -> ApiKeys.forId(api.apiKey()))
                .toList();
    }

    /** A name that neither cluster has seen. */
    public String name(String kind) {
        return kind + NAMES.incrementAndGet();
    }

    /** A new topic on all three brokers and led by broker 1, with settings like {@code retention.ms=-1}. */
    public String topic(int partitions, String... settings) {
        String name = name("topic");
        List<String> assignments = IntStream.range(0, partitions)
                .mapToObj("{partitionIndex: %d, brokerIds: [broker-1, broker-2, broker-3]}"::formatted)
                .toList();
        Request create = Request.of(
                CREATE_TOPICS,
                "topics: {name: %s, numPartitions: -1, replicationFactor: -1, assignments: %s, configs: %s}",
                name,
                assignments,
                settings(settings));
        ask(create.version(4));
        for (int broker = 1; broker <= Brokers.COUNT; broker++) {
            await(Request.of(METADATA, "topics: {name: %s}, allowAutoTopicCreation: false", name)
                    .version(12)
                    .to(broker));
        }
        for (int partition = 0; partition < partitions; partition++) {
            await(Request.of(
                    LIST_OFFSETS,
                    "replicaId: -1, topics: {of: %s, partitions: {partitionIndex: %d, timestamp: -1}}",
                    name,
                    partition));
        }
        return name;
    }

    /** Settings like {@code retention.ms=-1}, as the list that requests take. A name alone has a null value. */
    public static String settings(String... settings) {
        return Stream.of(settings)
                .map(setting -> setting.split("=", 2))
                .map(pair -> "{name: %s, value: %s}".formatted(pair[0], pair.length > 1 ? "'" + pair[1] + "'" : null))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    /** Asks each cluster once, and returns Kafka's reply. */
    public Reply ask(Request request, Errors... expected) {
        short version = versionOf(request);
        return pending(request, kafka.send(request, version), highwater.send(request, version))
                .receive(expected);
    }

    /** Asks each cluster until a change has reached it: until it gives these errors, and {@link Request#until} holds. */
    public Reply await(Request request, Errors... expected) {
        Reply theirs = settle(kafka, request, errors(expected));
        if (!theirs.errors().equals(errors(expected)) || !request.settled.test(theirs)) {
            fail("Kafka's reply never became what the script waits for: " + theirs);
        }
        Reply ours = settle(highwater, request, errors(expected));
        return pending(request, () -> theirs, () -> ours).receive(expected);
    }

    /** For a request that waits for a later one. It has a connection to itself. */
    public Pending begin(Request request) {
        short version = versionOf(request);
        return pending(
                request, kafka.sendOnNewConnection(request, version), highwater.sendOnNewConnection(request, version));
    }

    /** For a request that gets no reply. */
    public void tell(Request request) {
        kafka.send(request, versionOf(request));
        highwater.send(request, versionOf(request));
    }

    void finish(List<ApiKeys> claimed) throws IOException {
        kafka.close();
        highwater.close();
        List<String> faults = new ArrayList<>(comparison.faults());
        claimed.stream()
                .filter(api -> !covered.contains(api))
                .forEach(api -> faults.add("No reply of " + api.name + " was compared in its " + edge + " version"));
        if (!faults.isEmpty()) {
            fail(String.join("\n", faults));
        }
    }

    private Pending pending(Request request, Supplier<Reply> theirs, Supplier<Reply> ours) {
        return expected -> {
            Reply reply = theirs.get();
            comparison.compare(request, versionOf(request), errors(expected), reply, ours.get());
            if (request.version == null) {
                covered.add(request.api);
            }
            return reply;
        };
    }

    private Reply settle(Side side, Request request, Set<Errors> expected) {
        AtomicReference<Reply> last = new AtomicReference<>();
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(20))
                    .atMost(SETTLING_LIMIT)
                    .until(() -> {
                        last.set(side.send(request, versionOf(request)).get());
                        return last.get().errors().equals(expected) && request.settled.test(last.get());
                    });
        } catch (ConditionTimeoutException e) {
            // The comparison says what is wrong with the last reply.
        }
        return last.get();
    }

    private short versionOf(Request request) {
        ApiVersion range = Objects.requireNonNull(
                highwaterBrokers.advertised().find(request.api.id), request.api.name + " is not advertised");
        return request.version != null ? request.version : edge.of(range);
    }

    private static Set<Errors> errors(Errors... expected) {
        return Stream.of(expected).filter(error -> error != Errors.NONE).collect(Collectors.toSet());
    }
}
