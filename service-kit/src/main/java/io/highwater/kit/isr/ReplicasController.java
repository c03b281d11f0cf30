package io.highwater.kit.isr;

import io.highwater.metadata.status.BrokerStatus;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A broker's answer to a survey. */
@RestController
final class ReplicasController {
    private final StatusSource local;

    ReplicasController(StatusSource local) {
        this.local = local;
    }

    @GetMapping("/internal/v1/replicas")
    CompletableFuture<BrokerStatus> replicas(@RequestParam(required = false) @Nullable UUID topicId) {
        return local.status(topicId);
    }
}
