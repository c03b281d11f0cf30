package io.highwater.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RejoiningTest {
    private final Rejoining rejoining = new Rejoining();

    @Test
    void theKilledProcessStillInTheIsrsIsNoReturn() {
        rejoining.saw(true, 1);
        assertThat(rejoining.backAtNanos()).isEmpty();
    }

    @Test
    void anAnswerFromABrokerThatLagsIsNoReturnEither() {
        rejoining.saw(false, 1);
        rejoining.saw(true, 2);
        rejoining.saw(false, 3);
        rejoining.saw(true, 4);
        rejoining.saw(true, 5);
        assertThat(rejoining.backAtNanos()).hasValue(4);
    }
}
