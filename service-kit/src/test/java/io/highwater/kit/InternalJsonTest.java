package io.highwater.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

class InternalJsonTest {
    @Test
    void aWholeImageSurvivesTheTrip() {
        Topic topic = SampleCluster.orders(new Partition(0, List.of(1, 2), List.of(1), List.of(2), 1, 3, 4, 2));
        ChangeSet whole = SampleCluster.image(
                        SampleCluster.HISTORY, 7, List.of(SampleCluster.broker(1, Broker.State.ACTIVE, 1)), topic)
                .asChangeSet(5);

        assertThat(InternalJson.MAPPER.readValue(InternalJson.MAPPER.writeValueAsBytes(whole), ChangeSet.class))
                .isEqualTo(whole);
    }

    @Test
    void aCommandIsNamedByItsRecord() {
        assertThat(InternalJson.MAPPER.writeValueAsString(new Command.DeleteTopic(SampleCluster.ORDERS)))
                .isEqualTo("{\"type\":\"DeleteTopic\",\"topicId\":\"" + SampleCluster.ORDERS + "\"}");
    }

    @Test
    void whatANewerVersionAddedIsRefusedByName() {
        assertThatThrownBy(() -> InternalJson.MAPPER.readValue("{\"type\":\"TopicRenamed\"}", Change.class))
                .isInstanceOf(InvalidTypeIdException.class)
                .hasMessageContaining("TopicRenamed");
        assertThatThrownBy(() -> InternalJson.MAPPER.readValue(
                        "{\"type\":\"Done\",\"imageVersion\":1,\"extra\":2}", Reply.class))
                .isInstanceOf(UnrecognizedPropertyException.class)
                .hasMessageContaining("extra");
    }
}
