package io.highwater.broker.groups.classic;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.broker.groups.Committer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClassicSimulationTest {
    private static final int STEP_MILLIS = 20;

    private final List<ClassicClient> clients = new ArrayList<>();
    private ClassicRig group = new ClassicRig();
    private long nowMillis;

    /** Kafka waits 3 s for such a crowd, and 3 s more since members came in that time. */
    @ParameterizedTest
    @CsvSource({
        "false, 0, 2800", // The second comes before the first has its partitions.
        "true, 0, 2800",
        "false, 200, 3500", // The first hears of the others at its first heartbeat.
        "true, 200, 3500"
    })
    void aHundredMembersThatStartWithinTwoSecondsSettleWithinOneHeartbeat(
            boolean cooperative, int headStartMillis, int limitMillis) {
        for (int started = 0; started < 100; started++) {
            clients.add(new ClassicClient(group, cooperative, () -> false));
            do {
                step();
            } while (nowMillis < headStartMillis);
        }
        while (nowMillis < limitMillis) {
            step();
        }

        assertThat(clients).allMatch(client -> client.isSettled() && client.owned.size() == 2);
    }

    @Test
    void aStreamOfNewcomersDoesNotKeepWorkingMembersWaiting() {
        ClassicClient first = new ClassicClient(group, false, () -> false);
        clients.add(first);
        while (first.generation < 2) {
            step();
            if (nowMillis % 400 == 0) {
                clients.add(new ClassicClient(group, false, () -> false));
            }
            assertThat(nowMillis).isLessThan(ClassicClient.HEARTBEAT_MILLIS + Rebalance.MAX_GATHER_MILLIS + 500);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noPartitionHasTwoOwnersThroughCrashesLostRepliesAndFailovers(boolean cooperative) {
        for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed * 7919L);
            group = new ClassicRig();
            clients.clear();
            long calmFromMillis = nowMillis + 40_000;
            while (nowMillis < calmFromMillis) {
                int dice = random.nextInt(400);
                if (dice < 2 || clients.isEmpty()) {
                    clients.add(new ClassicClient(
                            group, cooperative, () -> nowMillis < calmFromMillis && random.nextInt(12) == 0));
                } else if (dice == 2 && clients.size() > 1) {
                    ClassicClient gone = clients.remove(random.nextInt(clients.size()));
                    if (random.nextBoolean()) {
                        group.leave(new Identity(gone.memberId, null));
                    }
                } else if (dice == 3) {
                    group.coordinator.holdCommits();
                    IntStream.range(0, random.nextInt(4)).forEach(each -> step());
                    group.coordinator.failOver();
                    group.coordinator.releaseCommits();
                }
                step();
                requireOneOwnerAmongThoseWhoMayCommit(seed);
            }
            while (nowMillis < calmFromMillis + 3 * ClassicRig.SESSION_MILLIS) {
                step();
            }
            assertThat(clients).as("seed %d", seed).allMatch(ClassicClient::isSettled);
            assertThat(clients.stream().flatMap(client -> client.owned.stream()))
                    .as("seed %d", seed)
                    .hasSize(ClassicClient.PARTITIONS)
                    .doesNotHaveDuplicates();
        }
    }

    private void requireOneOwnerAmongThoseWhoMayCommit(int seed) {
        Set<TopicPartition> owned = new HashSet<>();
        for (ClassicClient client : clients) {
            if (client.isSettled()
                    && group.commit(new Committer(client.memberId, null, client.generation, false, true)) == null) {
                assertThat(Collections.disjoint(owned, client.owned))
                        .as("seed %d", seed)
                        .isTrue();
                owned.addAll(client.owned);
            }
        }
    }

    private void step() {
        clients.forEach(client -> client.step(nowMillis));
        group.coordinator.advance(STEP_MILLIS);
        nowMillis += STEP_MILLIS;
    }
}
