package io.highwater.benchmarks.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

class VerifierTest {
    private final Payloads payloads = new Payloads(7);
    private final Verifier verifier = Verifier.exactlyOnce(payloads, 4, 2);

    @Test
    void passesEveryRecordOnceWhicheverPartitionItWentTo() {
        read(1, 1, 2);
        read(0, 0, 3);
        assertThatCode(verifier::finish).doesNotThrowAnyException();
    }

    @Test
    void findsALostRecord() {
        read(0, 0, 1, 3);
        assertThatThrownBy(verifier::finish)
                .hasMessage("1 of 4 acknowledged records are lost, the first being number 2");
    }

    @Test
    void copiesDoNotHideALossWhenRetriesAreAllowed() {
        Verifier lenient = Verifier.allowingRetries(payloads, 4, 1);
        for (long sequence : new long[] {0, 3, 1, 3}) {
            lenient.accept(0, 0, value(sequence));
        }
        assertThat(lenient.lost()).isEqualTo(1);
    }

    @Test
    void findsALostTail() {
        read(0, 0, 1);
        assertThatThrownBy(verifier::finish).hasMessageStartingWith("2 of 4 acknowledged records are lost");
    }

    @Test
    void findsARecordDoubledInAnotherPartition() {
        read(0, 0, 1);
        assertThatThrownBy(() -> read(1, 1))
                .hasMessage("The record at offset 0 of partition 1 is a second copy of number 1");
    }

    @Test
    void findsRecordsThatChangedPlaces() {
        assertThatThrownBy(() -> read(0, 0, 2, 1)).hasMessageEndingWith("offset 2 of partition 0 is out of order");
    }

    @Test
    void findsARecordThatNobodySent() {
        assertThatThrownBy(() -> read(0, 4)).hasMessageEndingWith("was never sent");
    }

    @Test
    void findsAFlippedBitAnywhereInARecord() {
        for (int position = 0; position < Payloads.SIZE_BYTES; position++) {
            byte[] value = value(2);
            value[position] ^= 1;
            assertThatThrownBy(() -> verifier.accept(0, 0, value)).isInstanceOf(Verifier.Violation.class);
        }
    }

    @Test
    void findsAValueThatIsShortOrMissing() {
        assertThatThrownBy(() -> verifier.accept(0, 0, new byte[3])).hasMessageEndingWith("has the wrong size");
        assertThatThrownBy(() -> verifier.accept(0, 0, null)).hasMessageEndingWith("has the wrong size");
    }

    @Test
    void aBatchOfPayloadsDoesNotCompress() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(packed)) {
            for (int sequence = 0; sequence < 256; sequence++) {
                deflater.write(value(sequence));
            }
        }
        assertThat(packed.size()).isGreaterThan(256 * Payloads.SIZE_BYTES * 99 / 100);
    }

    @Test
    void checksValuesOfAnySize() {
        for (int size : new int[] {10, 100, 10_000, 900_000}) {
            Payloads sized = payloads.withSize(size);
            Verifier ofSized = Verifier.exactlyOnce(sized, 10, 1);
            byte[] value = new byte[size];
            sized.fill(8, value);
            ofSized.accept(0, 0, value);
            sized.fill(9, value);
            value[size - 1] ^= 1;
            assertThatThrownBy(() -> ofSized.accept(0, 1, value)).hasMessageEndingWith("was changed");
        }
    }

    @Test
    void compressibleValuesShrinkAsJsonDoes() throws IOException {
        Payloads json = payloads.compressible();
        byte[] value = new byte[json.sizeBytes()];
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(packed)) {
            for (int sequence = 0; sequence < 256; sequence++) {
                json.fill(sequence, value);
                deflater.write(value);
            }
        }
        assertThat(256.0 * value.length / packed.size()).isBetween(3.0, 4.0);
    }

    @Test
    void eachOfSeveralProducersHasItsOwnCountAndOrder() {
        Verifier shared = Verifier.exactlyOnce(payloads, new long[] {1, 4}, 1);
        for (long number : new long[] {1, 5, 0}) {
            shared.accept(0, 0, value(number));
        }
        assertThatThrownBy(() -> shared.accept(0, 0, value(2))).hasMessageEndingWith("was never sent");
        assertThatThrownBy(() -> shared.accept(0, 0, value(3))).hasMessageEndingWith("is out of order");
        assertThatThrownBy(shared::finish).hasMessage("2 of 5 acknowledged records are lost, the first being number 3");
    }

    @Test
    void onlyOlderRecordsMayHaveBeenRemoved() {
        read(0, 0, 2, 3);
        assertThatCode(() -> verifier.finishFrom(2)).doesNotThrowAnyException();
        assertThatThrownBy(() -> verifier.finishFrom(1)).hasMessageStartingWith("Record number 1 is lost");
    }

    @Test
    void findsAKeyThatIsWrongOrMissing() {
        Keys two = new Keys(2);
        verifier.accept(0, 0, value(2), two.of(0), two);
        assertThatThrownBy(() -> verifier.accept(1, 0, value(1), two.of(0), two))
                .hasMessageEndingWith("has the wrong key");
        assertThatThrownBy(() -> verifier.accept(1, 1, value(3), null, two)).hasMessageEndingWith("has the wrong key");
    }

    private void read(int partition, long... sequences) {
        for (int offset = 0; offset < sequences.length; offset++) {
            verifier.accept(partition, offset, value(sequences[offset]));
        }
    }

    private byte[] value(long sequence) {
        byte[] value = new byte[Payloads.SIZE_BYTES];
        payloads.fill(sequence, value);
        return value;
    }
}
