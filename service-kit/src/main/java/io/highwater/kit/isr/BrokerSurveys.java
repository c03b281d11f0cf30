package io.highwater.kit.isr;

import io.highwater.kit.ClusterSecret;
import io.highwater.kit.InternalHttp;
import io.highwater.kit.InternalJson;
import io.highwater.kit.tls.LiveBundle;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import io.highwater.metadata.status.BrokerStatus;
import io.highwater.metadata.status.CoordinatedTransactions;
import io.highwater.metadata.status.StatusQuery;
import io.highwater.metadata.status.Traffic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the live brokers: once each, in parallel, and for no longer than a second. One that does not answer is left out. */
public final class BrokerSurveys implements AutoCloseable {
    static final long LIMIT_MILLIS = 1_000;

    /** They are asked after a survey, and the two together must not take two seconds. */
    private static final long COORDINATORS_LIMIT_MILLIS = 600;

    /** Up to this many partitions are always asked for by name. */
    private static final int FEW_PARTITIONS = 1_000;

    private static final Logger LOG = LoggerFactory.getLogger(BrokerSurveys.class);

    private final InternalHttp http;
    private final @Nullable StatusSource local;
    private final Pulses pulses;

    BrokerSurveys(ClusterSecret secret, @Nullable LiveBundle tls, @Nullable StatusSource local) {
        this.http = new InternalHttp(secret, false, tls);
        this.local = local;
        this.pulses = new Pulses(broker -> status(broker, StatusQuery.NOTHING), System::nanoTime);
    }

    public Pulses pulses() {
        return pulses;
    }

    Executor threads() {
        return http.threads();
    }

    /**
     * Asks every broker for its replicas.
     *
     * @param topicId the one topic of interest, or null for all
     */
    public CompletableFuture<Survey> ask(ClusterImage image, @Nullable UUID topicId) {
        return survey(image, image.brokers().keySet(), broker -> StatusQuery.replicasOf(topicId));
    }

    /** Asks only the brokers that have these partitions. The survey may cover others too. */
    public CompletableFuture<Survey> ask(
            ClusterImage image, StatusQuery.Scope scope, Collection<PartitionId> partitions) {
        Map<Integer, List<PartitionId>> shares = new HashMap<>();
        for (PartitionId id : partitions) {
            share(image, scope, id, shares);
        }
        // To name most of the partitions costs both sides more than to report the others too.
        boolean most = partitions.size() > FEW_PARTITIONS && 2L * partitions.size() > PartitionCounts.totalIn(image);
        return survey(
                image,
                shares.keySet(),
                broker -> most
                        ? new StatusQuery(scope, null)
                        : StatusQuery.of(scope, shares.getOrDefault(broker.id(), List.of())));
    }

    private static void share(
            ClusterImage image, StatusQuery.Scope scope, PartitionId id, Map<Integer, List<PartitionId>> shares) {
        Partition partition = image.partition(id);
        if (partition != null) {
            for (Integer broker :
                    scope == StatusQuery.Scope.REPLICAS ? partition.replicas() : List.of(partition.leader())) {
                shares.computeIfAbsent(broker, none -> new ArrayList<>()).add(id);
            }
        }
    }

    /** Asks every broker for its replicas in a scope, of whatever topic. */
    public CompletableFuture<Survey> find(ClusterImage image, StatusQuery.Scope scope) {
        return survey(image, image.brokers().keySet(), broker -> new StatusQuery(scope, null));
    }

    /**
     * Asks the brokers that coordinate transactions.
     *
     * @param silent brokers that have just been waited for in vain
     */
    public CompletableFuture<Map<Integer, CoordinatedTransactions>> coordinators(
            ClusterImage image, CoordinatedTransactions.Query query, Set<Integer> silent) {
        Topic topic = image.topic(InternalTopics.TRANSACTIONS);
        Set<Integer> coordinators = new HashSet<>();
        if (topic != null) {
            topic.partitions().forEach(partition -> coordinators.add(partition.leader()));
        }
        coordinators.removeAll(silent);
        return each(
                image,
                coordinators,
                COORDINATORS_LIMIT_MILLIS,
                broker -> local != null && isLocal(broker)
                        ? local.transactions(query).copy()
                        : http.post(
                                broker.addresses().management(),
                                "transactions",
                                json(query),
                                CoordinatedTransactions.class));
    }

    public CompletableFuture<Map<Integer, Traffic>> traffic(ClusterImage image) {
        return each(
                image,
                image.brokers().keySet(),
                LIMIT_MILLIS,
                broker -> http.get(broker.addresses().management(), "traffic", Traffic.class));
    }

    private CompletableFuture<Survey> survey(
            ClusterImage image, Set<Integer> brokers, Function<Broker, StatusQuery> query) {
        return each(image, brokers, LIMIT_MILLIS, broker -> status(broker, query.apply(broker)))
                .thenApply(answers -> new Survey(image, brokers, answers.values()));
    }

    /** Only a transaction's coordinator knows its id and its age, so this asks again if a survey has found any. */
    public Survey withHolders(Survey survey, Predicate<String> shownIds) {
        Set<Long> producers = survey.holdingProducers();
        return producers.isEmpty()
                ? survey
                : survey.knowing(
                        coordinators(survey.image(), new CoordinatedTransactions.Query(producers), survey.silent())
                                .join()
                                .values(),
                        shownIds);
    }

    private <T> CompletableFuture<Map<Integer, T>> each(
            ClusterImage image,
            Set<Integer> brokers,
            long limitMillis,
            Function<Broker, CompletableFuture<T>> question) {
        Map<Integer, T> answers = new ConcurrentHashMap<>();
        CompletableFuture<?>[] calls = image.brokers().values().stream()
                .filter(broker -> brokers.contains(broker.id()))
                .filter(broker -> isLocal(broker) || (broker.live() && !pulses.foundSilent(broker)))
                .map(broker -> pulses.watching(broker, question.apply(broker))
                        .orTimeout(limitMillis, TimeUnit.MILLISECONDS)
                        .thenAccept(answer -> answers.put(broker.id(), answer))
                        .exceptionally(failure -> {
                            LOG.debug("Broker {} gave no answer", broker.id(), failure);
                            return null;
                        }))
                .toArray(CompletableFuture<?>[]::new);
        // A call that times out completes on the timer that the whole process shares, which must not do the merging.
        return CompletableFuture.allOf(calls).thenApplyAsync(done -> answers, http.threads());
    }

    private CompletableFuture<BrokerStatus> status(Broker broker, StatusQuery query) {
        return local != null && isLocal(broker)
                ? local.status(query).copy()
                : http.post(broker.addresses().management(), "replicas", json(query), StatusFormat::read);
    }

    private static byte[] json(Object query) {
        return InternalJson.MAPPER.writeValueAsBytes(query);
    }

    private boolean isLocal(Broker broker) {
        return local != null && local.brokerId() == broker.id();
    }

    @Override
    public void close() {
        http.close();
    }
}
