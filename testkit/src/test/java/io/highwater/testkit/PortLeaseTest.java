package io.highwater.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PortLeaseTest {

    @Test
    void noTwoBlocksShareAPortAndNoneIsEphemeral() {
        List<Integer> all = new ArrayList<>();
        for (int block = 0; block < PortLease.BLOCKS; block++) {
            Ports ports = PortLease.block(block);
            all.add(ports.kafka(0));
            all.addAll(ports.of(Node.ADMIN).values());
            for (int id = 1; id <= Node.MAX_ID; id++) {
                all.addAll(ports.of(Node.broker(id)).values());
                all.addAll(ports.of(Node.controller(id)).values());
            }
        }
        assertThat(all).isNotEmpty().doesNotHaveDuplicates().allMatch(port -> port < 32_768);
    }

    @Test
    void aBlockIsNotHandedOutAgainWhileItIsLeased() {
        try (PortLease first = PortLease.take();
                PortLease second = PortLease.take()) {
            assertThat(second.ports()).isNotEqualTo(first.ports());
            assertThat(PortLease.tryToTake(first.ports())).isEmpty();
        }
    }
}
