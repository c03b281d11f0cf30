package io.highwater.systemtests.simulation;

import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;

import io.highwater.broker.transactions.Call;
import io.highwater.broker.transactions.ProducerIdentity;
import io.highwater.metadata.PartitionId;
import io.highwater.storage.Marker;
import io.highwater.systemtests.simulation.CallNetwork.Message;
import io.highwater.systemtests.simulation.TransactionRequests.Request;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Transactions over two partitions, led by A and B. Their coordinator is on C, and the group's on B. */
abstract class TransactionStory {
    static final int TIMEOUT_MILLIS = 8_000;

    @RegisterExtension
    final Story story = new Story();

    Cluster cluster;
    Coordination coordination;
    CallNetwork calls;
    PartitionId first;
    PartitionId second;
    TransactionRequests ask;
    ProducerIdentity producer;

    @BeforeEach
    void coordinate() {
        cluster = story.parts();
        coordination = new Coordination(cluster, List.of(List.of(C, B, A)), List.of(List.of(B, A, C)));
        calls = coordination.calls;
        first = story.id();
        second = new PartitionId(cluster.createTopic("second", List.of(List.of(B, A, C)), Map.of()), 0);
        story.runFor(200);
    }

    void start(boolean newer) {
        ask = new TransactionRequests(cluster, coordination, "id", newer);
        producer = call(ask.init(null, TIMEOUT_MILLIS)).result();
    }

    /** Begins a transaction, and writes the text to both partitions. */
    void begin(String text, int sequence) {
        if (!ask.newer()) {
            call(ask.add(producer, List.of(first, second))).result();
        }
        call(ask.write(producer, first, sequence, text)).result();
        call(ask.write(producer, second, sequence, text)).result();
    }

    Receipt<Long> abort(int producerEpoch, int coordinatorEpoch) {
        return mark(
                first, new Marker(producer.id(), (short) producerEpoch, false, coordinatorEpoch, Marker.UNNUMBERED));
    }

    Receipt<Long> mark(PartitionId partition, Marker marker) {
        return call(ask.request(
                partition,
                broker -> coordination.transactions(broker).on(partition, shard -> shard.mark(partition, marker))));
    }

    List<Marker> markers() {
        return calls.requests.stream()
                .map(Message::call)
                .filter(Call.WriteMarker.class::isInstance)
                .map(call -> ((Call.WriteMarker) call).marker())
                .toList();
    }

    Ledger ledger(PartitionId partition) {
        return Ledger.of(cluster, partition);
    }

    <T> Receipt<T> call(Request<T> request) {
        return story.awaitAnswer(send(request));
    }

    <T> Receipt<T> send(Request<T> request) {
        Receipt<T> receipt = new Receipt<>();
        request.arrival().accept(leaderOf(request.target()).process(), receipt);
        return receipt;
    }

    Machine leaderOf(PartitionId partition) {
        return story.broker(cluster.image().partition(partition).leader());
    }
}
