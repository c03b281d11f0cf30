package io.highwater.controller.elections;

import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command.OfferLogs.Offer;
import io.highwater.metadata.settings.TopicSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One partition's time without a leader, under one leader epoch. Every ELR member held all committed records when it
 * left the ISR, but one that has restarted since may have lost some without knowing. So their logs are compared. No
 * other log is: an outsider can have a higher epoch and still lack committed records.
 */
final class Vacancy {
    private static final Comparator<Offer> BETTER_LOG = Comparator.comparing(Offer::vouched)
            .thenComparingInt(Offer::lastEpoch)
            .thenComparingLong(Offer::endOffset);

    private final int leaderEpoch;
    private final Map<Integer, Candidate> candidates = new HashMap<>();
    private long waitingSinceMillis;

    private record Candidate(int brokerId, long brokerEpoch, Offer offer) {}

    Vacancy(int leaderEpoch, long nowMillis) {
        this.leaderEpoch = leaderEpoch;
        this.waitingSinceMillis = nowMillis;
    }

    boolean describes(@Nullable Partition partition) {
        return partition != null && partition.offline() && partition.leaderEpoch() == leaderEpoch;
    }

    void offer(ClusterImage image, Partition partition, Broker broker, Offer offer, long nowMillis) {
        if (standing(image, partition).isEmpty()) {
            waitingSinceMillis = nowMillis;
        }
        candidates.put(broker.id(), new Candidate(broker.id(), broker.epoch(), offer));
    }

    /** The election, if it is time for one. */
    Optional<Change> fill(ClusterImage image, Topic topic, Partition partition, long waitMillis, long nowMillis) {
        boolean waited = nowMillis - waitingSinceMillis >= waitMillis;
        List<Candidate> standing = standing(image, partition);
        if (!standing.isEmpty()) {
            Candidate best = best(standing);
            if (!best.offer.vouched() && standing.size() < partition.elr().size() && !waited) {
                return Optional.empty();
            }
            Partition next = Election.granted(partition, List.of(best.brokerId), best.brokerId);
            return Optional.of(new Change.PartitionChanged(topic.id(), next, ChangeReason.LOGS_COMPARED));
        }
        // An ELR member that is up is about to make its offer.
        boolean hopeless = partition.elr().isEmpty()
                || (waited && firstActive(image, partition.elr()).isEmpty());
        return hopeless && TopicSettings.of(topic).uncleanLeaderElection()
                ? fillUncleanly(image, topic, partition)
                : Optional.empty();
    }

    /** The election of any replica that is up. */
    static Optional<Change> fillUncleanly(ClusterImage image, Topic topic, Partition partition) {
        return firstActive(image, partition.replicas())
                .map(leader -> new Change.PartitionChanged(
                        topic.id(), Election.unclean(partition, leader), ChangeReason.UNCLEAN_ELECTION));
    }

    /** The broker with the best log among those that have made an offer. */
    Optional<Integer> favourite(ClusterImage image, Partition partition) {
        List<Candidate> standing = standing(image, partition);
        return standing.isEmpty() ? Optional.empty() : Optional.of(best(standing).brokerId);
    }

    static Optional<Integer> firstActive(ClusterImage image, List<Integer> ids) {
        return ids.stream()
                .filter(id -> {
                    Broker broker = image.broker(id);
                    return broker != null && broker.active();
                })
                .findFirst();
    }

    /** Of equal logs, the first in replica order. */
    private static Candidate best(List<Candidate> standing) {
        return Collections.max(standing, Comparator.comparing(Candidate::offer, BETTER_LOG));
    }

    /** An offer speaks only for the process that made it. */
    private List<Candidate> standing(ClusterImage image, Partition partition) {
        List<Candidate> standing = new ArrayList<>();
        for (int id : partition.elr()) {
            Candidate candidate = candidates.get(id);
            Broker broker = image.broker(id);
            if (candidate != null && broker != null && broker.active() && broker.epoch() == candidate.brokerEpoch) {
                standing.add(candidate);
            }
        }
        return standing;
    }
}
