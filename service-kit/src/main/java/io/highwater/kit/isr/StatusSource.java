package io.highwater.kit.isr;

import io.highwater.metadata.status.BrokerStatus;
import io.highwater.metadata.status.CoordinatedTransactions;
import io.highwater.metadata.status.StatusQuery;
import io.highwater.metadata.status.Traffic;
import java.util.concurrent.CompletableFuture;

/** A broker's view of itself. Only a broker has such a bean. */
public interface StatusSource {
    int brokerId();

    CompletableFuture<BrokerStatus> status(StatusQuery query);

    CompletableFuture<CoordinatedTransactions> transactions(CoordinatedTransactions.Query query);

    Traffic traffic();
}
