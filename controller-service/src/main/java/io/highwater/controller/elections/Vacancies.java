package io.highwater.controller.elections;

import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command.OfferLogs.Offer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The partitions whose ISR is empty, and the offers for them. Soft state: brokers repeat their offers. */
public final class Vacancies {
    /** Waits are counted in seconds, and every partition may be vacant at once. */
    private static final long REVIEW_EVERY_MILLIS = 200;

    private final long waitMillis;
    private final Map<PartitionId, Vacancy> vacancies = new LinkedHashMap<>();
    private long reviewedVersion = -1;
    private long nextReviewMillis = Long.MIN_VALUE;

    public Vacancies(long waitMillis) {
        this.waitMillis = waitMillis;
    }

    /** Notes the offers that count, and gives the elections that they decide. */
    public List<Change> offer(ClusterImage image, Broker broker, List<Offer> offers, long nowMillis) {
        Set<PartitionId> offered = new LinkedHashSet<>();
        for (Offer offer : offers) {
            Partition partition = image.partition(offer.partition());
            if (broker.active()
                    && partition != null
                    && partition.offline()
                    && partition.leaderEpoch() == offer.leaderEpoch()
                    && partition.elr().contains(broker.id())) {
                open(offer.partition(), partition, nowMillis).offer(image, partition, broker, offer, nowMillis);
                offered.add(offer.partition());
            }
        }
        return fill(image, offered, nowMillis);
    }

    /** The elections that have waited long enough. */
    public List<Change> tick(ClusterImage image, long nowMillis) {
        if (nowMillis < nextReviewMillis) {
            return List.of();
        }
        nextReviewMillis = nowMillis + REVIEW_EVERY_MILLIS;
        if (image.version() != reviewedVersion) {
            reviewedVersion = image.version();
            vacancies.entrySet().removeIf(entry -> !entry.getValue().describes(image.partition(entry.getKey())));
            for (Topic topic : image.topics()) {
                topic.partitions().stream()
                        .filter(Partition::offline)
                        .forEach(partition ->
                                open(new PartitionId(topic.id(), partition.index()), partition, nowMillis));
            }
        }
        return fill(image, vacancies.keySet(), nowMillis);
    }

    /** Who should lead a vacant partition if one must at once: the best offer, or else any replica that is up. */
    Optional<Integer> bestAtHand(ClusterImage image, PartitionId id, Partition partition) {
        return Optional.ofNullable(vacancies.get(id))
                .filter(vacancy -> vacancy.describes(partition))
                .flatMap(vacancy -> vacancy.favourite(image, partition))
                .or(() -> Vacancy.firstActive(image, partition.elr()))
                .or(() -> Vacancy.firstActive(image, partition.replicas()));
    }

    private Vacancy open(PartitionId id, Partition partition, long nowMillis) {
        Vacancy vacancy = vacancies.get(id);
        if (vacancy == null || !vacancy.describes(partition)) {
            vacancy = new Vacancy(partition.leaderEpoch(), nowMillis);
            vacancies.put(id, vacancy);
        }
        return vacancy;
    }

    private List<Change> fill(ClusterImage image, Set<PartitionId> ids, long nowMillis) {
        List<Change> changes = new ArrayList<>();
        for (PartitionId id : ids) {
            Topic topic = Objects.requireNonNull(image.topic(id.topicId()));
            Objects.requireNonNull(vacancies.get(id))
                    .fill(image, topic, topic.partitions().get(id.index()), waitMillis, nowMillis)
                    .ifPresent(changes::add);
        }
        return changes;
    }
}
