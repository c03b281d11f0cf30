package io.highwater.systemtests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.chaos.Schedule.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static final Shape THREE = new Shape(3, 3);

    @Test
    void theSeedDecidesTheSchedule() {
        assertThat(rounds(1, THREE, true)).isEqualTo(rounds(1, THREE, true)).isNotEqualTo(rounds(2, THREE, true));
    }

    @Test
    void everyKindComesOnceBeforeAnyComesAgain() {
        assertThat(kinds(rounds(3, THREE, true)).limit(FaultKind.values().length))
                .containsExactlyInAnyOrder(FaultKind.values());
    }

    @Test
    void withoutANetworkOnlyProcessesAreHit() {
        assertThat(kinds(rounds(4, THREE, false)))
                .isNotEmpty()
                .noneMatch(kind -> kind.scope == FaultKind.Scope.NETWORK);
    }

    @ParameterizedTest
    @CsvSource({"3, 3, 1, 1", "5, 3, 2, 1", "3, 1, 1, 0"})
    void onlySpareDisksAreWipedBeforeTheClusterIsWholeAgain(
            int brokers, int controllers, long spareBrokers, long spareControllers) {
        long mostBrokers = 0;
        long mostControllers = 0;
        List<Round> sinceWhole = new ArrayList<>();
        for (Round round : rounds(5, new Shape(brokers, controllers), true)) {
            if (round.healFirst()) {
                sinceWhole.clear();
            }
            sinceWhole.add(round);
            mostBrokers = Math.max(
                    mostBrokers,
                    kinds(sinceWhole).filter(FaultKind::wipesBroker).count());
            mostControllers = Math.max(
                    mostControllers,
                    kinds(sinceWhole).filter(FaultKind.WIPE_CONTROLLER::equals).count());
        }

        assertThat(mostBrokers).isEqualTo(spareBrokers);
        assertThat(mostControllers).isEqualTo(spareControllers);
    }

    private static List<Round> rounds(long seed, Shape shape, boolean cutsNetwork) {
        return Stream.generate(new Schedule(seed, shape, cutsNetwork)::next)
                .limit(20_000)
                .toList();
    }

    private static Stream<FaultKind> kinds(List<Round> rounds) {
        return rounds.stream().flatMap(round -> round.faults().stream()).map(Fault::kind);
    }
}
