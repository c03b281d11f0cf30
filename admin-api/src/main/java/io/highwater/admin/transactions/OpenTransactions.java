package io.highwater.admin.transactions;

import io.highwater.admin.transactions.TransactionView.State;
import io.highwater.admin.transactions.TransactionView.TransactionPartition;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import io.highwater.metadata.status.CoordinatedTransactions;
import io.highwater.metadata.status.ReplicaStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins what the logs show with what the coordinators said afterwards. */
final class OpenTransactions {
    private static final Comparator<TransactionPartition> HOLDERS_FIRST = Comparator.comparing(
                    (TransactionPartition one) -> !one.holdsLso())
            .thenComparing(TransactionPartition::topic)
            .thenComparingInt(TransactionPartition::partition);

    private record Place(long producerId, PartitionId partition) {}

    private record Stray(long producerId, State state) {}

    private record InLog(ReplicaStatus leader, ReplicaStatus.OpenTransaction transaction) {}

    private final ClusterImage image;
    private final List<TransactionView> coordinated = new ArrayList<>();
    private final Map<Place, InLog> unclaimed;
    private final boolean allCoordinators;

    OpenTransactions(ClusterImage image, Survey logs, Map<Integer, CoordinatedTransactions> coordinators) {
        this.image = image;
        unclaimed = inLogs(logs);
        Topic topic = image.topic(InternalTopics.TRANSACTIONS);
        Set<Integer> answered = new HashSet<>();
        coordinators.values().forEach(answer -> answered.addAll(answer.answered()));
        allCoordinators = topic == null || answered.size() == topic.partitions().size();

        // While a partition changes hands, two brokers can answer for it.
        Set<String> seen = new HashSet<>();
        coordinators.forEach((broker, answer) -> answer.open().stream()
                .filter(open -> seen.add(open.transactionalId()))
                .forEach(open -> coordinated.add(claim(broker, open))));
    }

    boolean allCoordinatorsAnswered() {
        return allCoordinators;
    }

    /** Where a transaction either hangs, or has ended between the two looks. */
    Set<PartitionId> suspects() {
        return unclaimed.keySet().stream().map(Place::partition).collect(Collectors.toSet());
    }

    /**
     * A coordinator drops a partition only once its marker is committed. So a transaction that was open there before
     * the coordinators answered without it, and still is afterwards, hangs.
     *
     * @param later a survey of the suspects that began after the coordinators had answered
     */
    List<TransactionView> all(Survey later) {
        Map<Place, InLog> still = inLogs(later);
        Map<Stray, List<InLog>> strays = new LinkedHashMap<>();
        unclaimed.forEach((place, before) -> {
            InLog now = still.get(place);
            boolean confirmed = now != null
                    && now.transaction().firstOffset() == before.transaction().firstOffset();
            if (confirmed || later.leader(place.partition()) == null) {
                State state = confirmed && allCoordinators ? State.HANGING : State.UNKNOWN;
                strays.computeIfAbsent(new Stray(place.producerId(), state), key -> new ArrayList<>())
                        .add(before);
            }
        });
        List<TransactionView> all = new ArrayList<>(coordinated);
        strays.forEach((key, logs) -> all.add(stray(key.state(), logs)));
        return all;
    }

    private TransactionView claim(int broker, CoordinatedTransactions.Open open) {
        List<TransactionPartition> partitions = open.partitions().stream()
                .filter(id -> image.partition(id) != null)
                .map(id -> partition(id, unclaimed.remove(new Place(open.producerId(), id))))
                .sorted(HOLDERS_FIRST)
                .toList();
        return new TransactionView(
                open.transactionalId(),
                open.producerId(),
                open.producerEpoch(),
                State.valueOf(open.state()),
                broker,
                open.startMillis(),
                open.timeoutMillis(),
                partitions.size(),
                partitions);
    }

    private TransactionView stray(State state, List<InLog> logs) {
        ReplicaStatus.OpenTransaction any = logs.get(0).transaction();
        List<TransactionPartition> partitions = logs.stream()
                .map(log -> partition(log.leader().partition(), log))
                .sorted(HOLDERS_FIRST)
                .toList();
        return new TransactionView(
                null, any.producerId(), any.producerEpoch(), state, null, null, null, partitions.size(), partitions);
    }

    private TransactionPartition partition(PartitionId id, @Nullable InLog log) {
        String topic = Objects.requireNonNull(image.topic(id.topicId())).name();
        return log == null
                ? new TransactionPartition(topic, id.index(), null, false, null, null)
                : new TransactionPartition(
                        topic,
                        id.index(),
                        log.transaction().firstOffset(),
                        log.transaction().equals(log.leader().holder()),
                        log.leader().lastStableOffset(),
                        log.leader().highWatermark());
    }

    private static Map<Place, InLog> inLogs(Survey survey) {
        Map<Place, InLog> open = new HashMap<>();
        for (ReplicaStatus leader : survey.withOpenTransactions()) {
            leader.openTransactions()
                    .forEach(one -> open.put(new Place(one.producerId(), leader.partition()), new InLog(leader, one)));
        }
        return open;
    }
}
