package io.highwater.kit.isr;

import io.highwater.metadata.status.BrokerStatus;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A broker's view of its own replicas. Only a broker has such a bean. */
public interface StatusSource {
    int brokerId();

    /** @param topicId the one topic of interest, or null for all */
    CompletableFuture<BrokerStatus> status(@Nullable UUID topicId);
}
