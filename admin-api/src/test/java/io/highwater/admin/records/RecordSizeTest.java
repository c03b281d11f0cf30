package io.highwater.admin.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

class RecordSizeTest {
    private final Random random = new Random(1);

    @Test
    void itIsTheSizeOfTheBatchThatTheJavaClientWrites() {
        for (int round = 0; round < 2000; round++) {
            byte[] key = field();
            byte[] value = field();
            Header[] headers = Stream.generate(() -> new RecordHeader("é".repeat(random.nextInt(40)), field()))
                    .limit(round % 50 == 0 ? 64 : random.nextInt(3))
                    .toArray(Header[]::new);

            assertThat(RecordSize.asBatchBytes(key, value, List.of(headers)))
                    .isEqualTo(MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(5, key, value, headers))
                            .sizeInBytes());
        }
    }

    /** Lengths lie around the powers of two, where their own encoding grows. */
    private byte[] field() {
        return random.nextInt(8) == 0 ? null : new byte[(1 << random.nextInt(15)) - 1 + random.nextInt(3)];
    }
}
