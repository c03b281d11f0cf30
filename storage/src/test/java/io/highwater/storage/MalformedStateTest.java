package io.highwater.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.storage.simulation.TestBatches;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stored state of a log with a transaction's batch in epoch 0, and its marker in epoch 1. */
class MalformedStateTest {
    private static ByteBuffer stored() throws IOException {
        ByteBuffer batch = TestBatches.of("value")
                .bytes()
                .putInt(BatchFormat.LEADER_EPOCH, 0)
                .putShort(BatchFormat.ATTRIBUTES, (short) BatchFormat.TRANSACTIONAL_BIT)
                .putLong(BatchFormat.PRODUCER_ID, 7)
                .putShort(BatchFormat.PRODUCER_EPOCH, (short) 0);
        ByteBuffer marker = new Marker(7, (short) 0, false, 0, 1).toBatch(0).bytes();
        LogState state = new LogState();
        state.apply(batch, 0, 0);
        state.apply(marker.putLong(0, 1).putInt(BatchFormat.LEADER_EPOCH, 1), 0, 0);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        state.writeTo(new DataOutputStream(bytes));
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "compacted beyond the end, 38, 3, the end of what is compacted",
        "a swap of a segment that it lacks, 66, 0, a swap",
        "more aborts than batches fit, 146, 3, a segment",
        "epochs that do not rise, 166, 0, the start of an epoch",
        "epochs that begin together, 174, 0, the start of an epoch",
        "an epoch that begins at the end, 174, 2, the start of an epoch",
        "a transaction that begins beyond the end, 210, 0, a producer's transaction",
        "a producer's marker at the end, 230, 2, a producer's transaction",
        "six remembered batches, 236, 6, a producer's count of batches",
        "a remembered batch that leads backwards, 244, -1, a producer's batch",
        "a remembered batch that passes the end, 244, 2, a producer's batch",
        "too many uncommitted markers, 264, 1025, a count of markers",
        "an uncommitted marker at the end, 272, 2, a marker",
        "a transaction that begins after its marker, 280, 2, a marker"
    })
    void suchAStateIsRefused(String what, int position, int number, String named) throws IOException {
        ByteBuffer bytes = stored();
        assertThat(LogState.readFrom(bytes.duplicate()).endOffset()).isEqualTo(2);

        bytes.putInt(position, number);

        assertThatThrownBy(() -> LogState.readFrom(bytes))
                .isInstanceOf(Malformed.class)
                .hasMessage(named + " is impossible");
    }
}
