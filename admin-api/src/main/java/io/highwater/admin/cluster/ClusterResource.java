package io.highwater.admin.cluster;

import io.highwater.admin.http.ApiDocument;
import io.highwater.admin.http.Items;
import io.highwater.kit.ClusterSettings;
import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
final class ClusterResource {
    private final KnownCluster cluster;
    private final ClusterSettings settings;

    ClusterResource(KnownCluster cluster, ClusterSettings settings) {
        this.cluster = cluster;
        this.settings = settings;
    }

    @Operation(tags = ApiDocument.CLUSTER, summary = "Show the cluster's health")
    @GetMapping("/cluster")
    ClusterView getCluster() {
        return ClusterView.of(settings.clusterId(), cluster.image(), cluster.activeController());
    }

    @Operation(tags = ApiDocument.CLUSTER, summary = "List the registered brokers, also those that are down")
    @GetMapping("/brokers")
    Items<BrokerView> listBrokers() {
        ClusterImage image = cluster.formedImage();
        return new Items<>(image.brokers().values().stream()
                .map(broker -> BrokerView.of(broker, image))
                .toList());
    }

    @Operation(tags = ApiDocument.CLUSTER, summary = "Show a broker")
    @GetMapping("/brokers/{id}")
    BrokerView getBroker(@Parameter(example = "1") @PathVariable int id) {
        ClusterImage image = cluster.formedImage();
        Broker broker = image.broker(id);
        if (broker == null) {
            throw new Refusal(
                    ErrorCode.BROKER_ID_NOT_REGISTERED,
                    "There is no broker " + id + ". The registered brokers are "
                            + image.brokers().keySet() + ".");
        }
        return BrokerView.of(broker, image);
    }
}
