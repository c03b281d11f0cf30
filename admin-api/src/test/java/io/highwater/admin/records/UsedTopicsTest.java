package io.highwater.admin.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.admin.Scene;
import io.highwater.metadata.Change;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Topic;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsedTopicsTest {
    private final UsedTopics used = new UsedTopics();

    @Test
    void aClientIsReplacedOnceItRemembersManyDeletedTopics() {
        long admitted = IntStream.range(0, 1_000)
                .mapToObj(number -> topic("passing-" + number))
                .takeWhile(topic -> used.admit(topic, imageOf(List.of(topic))))
                .count();

        assertThat(admitted).isEqualTo(UsedTopics.NEW_TOPICS_PER_LOOK - 1);
    }

    @Test
    void aClientStaysWhileItsTopicsDo() {
        List<Topic> topics = IntStream.range(0, 1_000)
                .mapToObj(number -> topic("lasting-" + number))
                .toList();
        ClusterImage image = imageOf(topics);

        assertThat(topics).allMatch(topic -> used.admit(topic, image));
        assertThat(used.admit(topics.get(0), image)).isTrue();
        assertThat(used.admit(topic("lasting-0"), image)).isFalse();
    }

    private static Topic topic(String name) {
        return new Topic(UUID.randomUUID(), name, Map.of(), List.of(Scene.partition(List.of(1), List.of(1), 1)));
    }

    private static ClusterImage imageOf(List<Topic> topics) {
        return ClusterImage.EMPTY.with(
                topics.stream().<Change>map(Change.TopicCreated::new).toList(), 1);
    }
}
