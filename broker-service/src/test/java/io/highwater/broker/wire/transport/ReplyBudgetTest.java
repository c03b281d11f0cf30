package io.highwater.broker.wire.transport;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ReplyBudgetTest {
    private static final int MIB = 1 << 20;

    @Test
    void aCrowdOfLargeRepliesLeavesRoomForASmallerOne() {
        ReplyBudget budget = new ReplyBudget(8 * MIB);

        assertThatThrownBy(() -> {
                    for (int i = 0; i <= 12; i++) {
                        budget.requireRoom(MIB);
                        budget.charge(MIB);
                    }
                })
                .hasMessageContaining("highwater.kafka.reply-memory");

        assertThatCode(() -> budget.requireRoom(MIB / 4)).doesNotThrowAnyException();
    }
}
