package io.highwater.broker.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An IllegalArgumentException closes the stream with its message, and nothing of it reaches a replica. */
class MalformedMessagesTest {
    private static final int DATA = 7;

    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "disk state 3, to leader, 09 03",
        "disk state -1, to leader, 09 ff",
        "offset -1, to follower, 08 0000000000000001 ffffffffffffffff 00000000 0000000000000000",
        "offset 9223372036854775807, to follower, 08 0000000000000001 7fffffffffffffff 00000000 0000000000000000",
        "offset -2, to follower, 05 0000000000000001 00000001 fffffffffffffffe",
        "length 2130706432, to follower, 07 0000000000000001 0000000000000000 0000000000000000 0000000000000000 7f000000",
        "malformed, call, 00000001 02",
        "malformed, answer, 00000004 02 02 02 01",
        "malformed, answer, 00000004 02 02 02 7e"
    })
    void isRefusedByName(String cause, String direction, String hex) {
        StreamKind<?, ?> kind = direction.startsWith("to") ? StreamKind.REPLICATION : StreamKind.CALLS;
        StreamKind.Codec<?> codec = List.of("to leader", "call").contains(direction) ? kind.outbound() : kind.inbound();
        MessageAssembler assembler = new MessageAssembler(allocator, kind.nextSize(), codec.reader()::apply);
        ByteBuf bytes = Unpooled.wrappedBuffer(ByteBufUtil.decodeHexDump(hex.replace(" ", "")));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> assembler.add(bytes))
                .withMessageContaining(cause);
    }

    @Test
    void aDeclaredSizeBuysLittleMemoryUntilItsBytesCome() {
        List<Integer> sizes = new ArrayList<>();
        MessageAssembler assembler =
                new MessageAssembler(allocator, StreamFormat::nextSize, message -> sizes.add(message.readableBytes()));

        assembler.add(Unpooled.buffer().writeByte(DATA).writeZero(32).writeInt(20 << 20));
        assertThat(allocator.metric().usedDirectMemory()).isLessThanOrEqualTo(2 << 20);

        for (int megabytes = 0; megabytes < 20; megabytes++) {
            assembler.add(Unpooled.wrappedBuffer(new byte[1 << 20]));
        }
        assertThat(sizes).containsExactly(37 + (20 << 20));
    }
}
