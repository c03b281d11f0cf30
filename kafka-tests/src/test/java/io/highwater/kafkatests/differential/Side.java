package io.highwater.kafkatests.differential;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.protocol.RawClient;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType;

/** One cluster, as one run of a script talks to it. */
final class Side implements AutoCloseable {
    private final Brokers brokers;
    private final Aliases aliases;
    private final Map<Integer, RawClient> usual = new HashMap<>();
    private final List<RawClient> opened = new ArrayList<>();

    Side(Brokers brokers) {
        this.brokers = brokers;
        this.aliases = new Aliases(brokers);
    }

    /** Sends on the run's usual connection to that broker. The result waits for the reply. */
    Supplier<Reply> send(Request request, short version) {
        return send(usual.computeIfAbsent(request.route.on(this), this::connect), request, version);
    }

    Supplier<Reply> sendOnNewConnection(Request request, short version) {
        return send(connect(request.route.on(this)), request, version);
    }

    int coordinator(CoordinatorType type, String key) {
        AtomicInteger id = new AtomicInteger();
        eventually(() -> {
            FindCoordinatorResponseData found = usual.computeIfAbsent(1, this::connect)
                    .call(
                            3,
                            new FindCoordinatorRequestData()
                                    .setKeyType(type.id())
                                    .setKey(key),
                            FindCoordinatorResponseData.class);
            assertThat(found.errorCode()).as("the error in %s", found).isZero();
            id.set(found.nodeId());
        });
        return brokers.numberOf(id.get());
    }

    private Supplier<Reply> send(RawClient client, Request request, short version) {
        try {
            client.send(version, new RequestBinding(aliases, version).bind(request));
        } catch (IOException e) {
            return () -> closed(client, e);
        }
        return () -> {
            try {
                Map<String, String> fields = new Normalisation(aliases, request.api, version)
                        .of(client.receive(ApiMessage.class))
                        .fields();
                fields.keySet().removeIf(request.compared.negate());
                return new Reply(fields);
            } catch (IOException e) {
                return closed(client, e);
            }
        };
    }

    private Reply closed(RawClient client, IOException cause) {
        if (!(cause instanceof EOFException || cause instanceof SocketException)) {
            throw new UncheckedIOException(cause);
        }
        usual.values().remove(client);
        return Reply.CLOSED;
    }

    private RawClient connect(int broker) {
        RawClient client = brokers.connect(broker);
        opened.add(client);
        return client;
    }

    @Override
    public void close() throws IOException {
        for (RawClient client : opened) {
            client.close();
        }
    }
}
