package io.highwater.controller.active;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.controller.Fixtures;
import io.highwater.controller.rules.Story;
import io.highwater.kit.controller.Updates;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.command.Command;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChangeFeedTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final Story story = Story.withBrokers(1);
    private final ChangeFeed feed = new ChangeFeed(7);

    private ChangeSet commit() {
        story.send(new Command.AllocateProducerIds(1, story.broker(1).epoch()));
        ChangeSet set = story.log().get(story.log().size() - 1);
        feed.committed(set);
        return set;
    }

    private List<ChangeSet> after(long version) {
        return feed.poll(version, Duration.ZERO).join().sets();
    }

    @BeforeEach
    void becomeActive() {
        feed.serve(story::image);
    }

    @Test
    void aPollWaitsForTheNextCommit() {
        var poll = feed.poll(story.image().version(), LONG);
        assertThat(poll).isNotDone();
        ChangeSet set = commit();
        assertThat(poll)
                .isCompletedWithValue(new Updates(7, story.image().identity().historyId(), List.of(set)));
    }

    @Test
    void aFollowerGetsWhatItMissedOrAWholeImageIfThatIsGone() {
        List<ChangeSet> sets = Stream.generate(this::commit).limit(1001).toList();
        assertThat(after(sets.get(0).version())).isEqualTo(sets.subList(1, 1001));
        for (long version : List.of(0L, sets.get(0).baseVersion())) {
            assertThat(after(version)).singleElement().satisfies(whole -> {
                assertThat(whole.baseVersion()).isZero();
                assertThat(whole.version()).isEqualTo(story.image().version());
            });
        }
    }

    @Test
    void setsFromBeforeASnapshotAreNotServedAcrossTheGap() {
        ChangeSet old = commit();
        story.create("came-with-a-snapshot", 1);
        assertThat(after(old.baseVersion())).extracting(ChangeSet::baseVersion).containsExactly(0L);
        commit();
        assertThat(after(old.baseVersion())).extracting(ChangeSet::baseVersion).containsExactly(0L);
    }

    @Test
    void aFollowerThatIsAheadGetsNothing() {
        assertThat(feed.poll(99, Duration.ofMillis(1)).join().sets()).isEmpty();
    }

    @Test
    void aStandbyRefusesAtOnce() {
        feed.suspend();
        assertThat(feed.poll(0, LONG)).isCompletedExceptionally();
    }

    @Test
    void longSettingsCountTowardWhatIsKept() {
        long version = story.image().version();
        Map<String, String> settings = Map.of(
                "leader.replication.throttled.replicas",
                IntStream.range(0, 4000).mapToObj(index -> index + ":1").collect(Collectors.joining(",")));
        for (int round = 0; round < 200; round++) {
            var created = story.send(Fixtures.assigned("t", List.of(List.of(1)), settings));
            story.send(new Command.DeleteTopic(created.topic().id()));
        }
        story.log().stream().filter(set -> !set.changes().isEmpty()).forEach(feed::committed);

        assertThat(after(version)).extracting(ChangeSet::baseVersion).containsExactly(0L);
    }
}
