package io.highwater.controller.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class FoundingTest {
    private final Member one = new Member(1, UUID.randomUUID());
    private final Member two = new Member(2, UUID.randomUUID());
    private final Member three = new Member(3, UUID.randomUUID());

    private static Introduction of(Member member, Member... founders) {
        return new Introduction("cluster", member, List.of(founders));
    }

    @Test
    void theLowestNumberFoundsOnceAllSayThatTheyAreEmpty() {
        assertThat(Founding.founders(one, 2, List.of(of(three), of(two)))).containsExactly(one, two, three);
        assertThat(Founding.founders(two, 2, List.of(of(one), of(three)))).isEmpty();
    }

    @Test
    void anEmptyMajorityDoesNotStartAfreshWhileTheThirdIsAway() {
        assertThat(Founding.founders(one, 2, List.of(of(two)))).isEmpty();
    }

    @Test
    void aWipedControllerJoinsTheGroupThatExists() {
        Member wiped = new Member(1, UUID.randomUUID());
        assertThat(Founding.founders(wiped, 2, List.of(of(two), of(three, one, two, three))))
                .containsExactly(one, two, three);
    }
}
