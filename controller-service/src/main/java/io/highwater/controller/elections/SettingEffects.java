package io.highwater.controller.elections;

import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.TopicSettings;
import java.util.ArrayList;
import java.util.List;

/** Carries a change of a topic's settings through to its partitions, in the same entry. */
public final class SettingEffects {
    private SettingEffects() {}

    public static List<Change> of(ClusterImage image, Topic before, Topic after) {
        TopicSettings settings = TopicSettings.of(after);
        boolean uncleanTurnedOn =
                settings.uncleanLeaderElection() && !TopicSettings.of(before).uncleanLeaderElection();
        List<Change> changes = new ArrayList<>();
        for (Partition old : after.partitions()) {
            int minIsr = TopicSettings.minIsr(after, old.replicationFactor());
            Partition partition = old.minIsr() == minIsr ? old : Election.withMinIsr(old, minIsr);
            if (old.minIsr() != minIsr) {
                changes.add(new Change.PartitionChanged(after.id(), partition, ChangeReason.MIN_ISR_CHANGED));
            }
            // An ELR member that is up is about to be elected without loss.
            if (uncleanTurnedOn
                    && partition.offline()
                    && Vacancy.firstActive(image, partition.elr()).isEmpty()) {
                Vacancy.fillUncleanly(image, after, partition).ifPresent(changes::add);
            }
        }
        return changes;
    }
}
