package io.highwater.kit.isr;

import io.highwater.metadata.status.BrokerStatus;
import io.highwater.metadata.status.CoordinatedTransactions;
import io.highwater.metadata.status.StatusQuery;
import io.highwater.metadata.status.Traffic;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** A broker's answer to a survey. */
@RestController
final class ReplicasController {
    private final StatusSource local;

    ReplicasController(StatusSource local) {
        this.local = local;
    }

    @PostMapping("/internal/v1/replicas")
    CompletableFuture<BrokerStatus> replicas(@RequestBody StatusQuery query) {
        return local.status(query);
    }

    @PostMapping("/internal/v1/transactions")
    CompletableFuture<CoordinatedTransactions> transactions(@RequestBody CoordinatedTransactions.Query query) {
        return local.transactions(query);
    }

    @GetMapping("/internal/v1/traffic")
    Traffic traffic() {
        return local.traffic();
    }
}
