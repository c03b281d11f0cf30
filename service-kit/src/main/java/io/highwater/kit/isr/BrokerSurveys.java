package io.highwater.kit.isr;

import io.highwater.kit.ClusterSecret;
import io.highwater.kit.InternalHttp;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.status.BrokerStatus;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.Protocol;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the live brokers for their status: once each, in parallel, and for no longer than a second. */
public final class BrokerSurveys implements AutoCloseable {
    static final long LIMIT_MILLIS = 1_000;
    private static final Logger LOG = LoggerFactory.getLogger(BrokerSurveys.class);

    private final InternalHttp http;
    private final @Nullable StatusSource local;

    BrokerSurveys(ClusterSecret secret, @Nullable StatusSource local) {
        this.http = new InternalHttp(secret, Protocol.HTTP_1_1);
        this.local = local;
    }

    /**
     * Never fails: a broker that does not answer is left out.
     *
     * @param topicId the one topic of interest, or null for all
     */
    public CompletableFuture<Survey> ask(ClusterImage image, @Nullable UUID topicId) {
        List<CompletableFuture<Optional<BrokerStatus>>> answers = image.brokers().values().stream()
                .filter(broker -> broker.live() || (local != null && local.brokerId() == broker.id()))
                .map(broker -> status(broker, topicId)
                        .orTimeout(LIMIT_MILLIS, TimeUnit.MILLISECONDS)
                        .thenApply(Optional::of)
                        .exceptionally(failure -> {
                            LOG.debug("Broker {} gave no status", broker.id(), failure);
                            return Optional.empty();
                        }))
                .toList();
        return CompletableFuture.allOf(answers.toArray(CompletableFuture[]::new))
                .thenApply(done -> new Survey(
                        image,
                        answers.stream()
                                .flatMap(answer -> answer.join().stream())
                                .toList()));
    }

    private CompletableFuture<BrokerStatus> status(Broker broker, @Nullable UUID topicId) {
        if (local != null && local.brokerId() == broker.id()) {
            return local.status(topicId).copy();
        }
        String path = topicId == null ? "replicas" : "replicas?topicId=" + topicId;
        return http.get(broker.addresses().management(), path, BrokerStatus.class);
    }

    @Override
    public void close() {
        http.close();
    }
}
