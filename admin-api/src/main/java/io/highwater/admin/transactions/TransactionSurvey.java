package io.highwater.admin.transactions;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.kit.isr.BrokerSurveys;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.status.CoordinatedTransactions;
import io.highwater.metadata.status.StatusQuery;
import java.util.List;
import org.springframework.stereotype.Component;

/** Finds the cluster's open transactions. */
@Component
final class TransactionSurvey {
    /** @param complete false if a coordinator or a partition's leader did not answer */
    record Found(List<TransactionView> transactions, boolean complete) {}

    private final KnownCluster cluster;
    private final BrokerSurveys surveys;

    TransactionSurvey(KnownCluster cluster, BrokerSurveys surveys) {
        this.cluster = cluster;
        this.surveys = surveys;
    }

    /** A broker that leaves one step unanswered is not asked in the next, so it costs its time limit only once. */
    Found take() {
        ClusterImage image = cluster.formedImage();
        Survey logs = surveys.find(image, StatusQuery.Scope.HELD_BACK).join();
        OpenTransactions open = new OpenTransactions(
                image,
                logs,
                surveys.coordinators(image, new CoordinatedTransactions.Query(null), logs.silent())
                        .join());
        Survey later =
                surveys.ask(image, StatusQuery.Scope.LEADERS, open.suspects()).join();
        boolean allLeaders = image.topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .map(Partition::leader)
                .distinct()
                .allMatch(leader ->
                        leader != Partition.NO_LEADER && !logs.silent().contains(leader));
        return new Found(open.all(later), allLeaders && open.allCoordinatorsAnswered());
    }
}
