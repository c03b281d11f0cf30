package io.highwater.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;

/** All that was appended to a log since it was made or reset, and what the store has promised about it. */
final class History {
    record Batch(long baseOffset, int epoch, long producer, int sequence, long timestamp, List<String> texts) {
        long endOffset() {
            return baseOffset + texts.size();
        }

        ProducedBatch produced() {
            Compression codec = Compression.of(CompressionType.forId(sequence % 7 == 3 ? 1 + sequence / 7 % 4 : 0))
                    .build();
            return Entry.batch(codec, producer, sequence, timestamp, texts.toArray(String[]::new));
        }

        List<Entry> entries() {
            return IntStream.range(0, texts.size())
                    .mapToObj(index -> new Entry(baseOffset + index, timestamp, epoch, texts.get(index)))
                    .toList();
        }
    }

    final long firstOffset;
    final int epochBefore;
    final List<Batch> batches = new ArrayList<>();
    long syncedOffset;
    long highestWatermark;
    long promisedStart;
    long wantedStart;

    /** The offsets that a reader has found compacted away. */
    private final Set<Long> gone = new HashSet<>();

    History(long firstOffset, int epochBefore) {
        this.firstOffset = firstOffset;
        this.epochBefore = epochBefore;
        syncedOffset = firstOffset;
        highestWatermark = firstOffset;
        promisedStart = firstOffset;
        wantedStart = firstOffset;
    }

    long endOffset() {
        return batches.isEmpty() ? firstOffset : batches.get(batches.size() - 1).endOffset();
    }

    int lastEpoch() {
        return batches.isEmpty() ? epochBefore : batches.get(batches.size() - 1).epoch();
    }

    History upTo(long offset) {
        History prefix = new History(firstOffset, epochBefore);
        batches.stream().filter(batch -> batch.endOffset() <= offset).forEach(prefix.batches::add);
        prefix.syncedOffset = Math.min(syncedOffset, prefix.endOffset());
        prefix.highestWatermark = Math.min(highestWatermark, prefix.endOffset());
        prefix.promisedStart = promisedStart;
        prefix.wantedStart = wantedStart;
        prefix.gone.addAll(gone);
        return prefix;
    }

    List<Entry> entries(long fromOffset, long toOffset) {
        return batches.stream()
                .flatMap(batch -> batch.entries().stream())
                .filter(entry -> entry.offset() >= fromOffset && entry.offset() < toOffset)
                .toList();
    }

    /** Why a reader of this range cannot have found these records, if so. Otherwise those missing stay missing. */
    Optional<String> objectTo(List<Entry> found, long fromOffset, long toOffset, boolean compacted, long horizon) {
        List<Entry> written = entries(fromOffset, toOffset);
        Set<Entry> present = new HashSet<>(found);
        if (!written.stream().filter(present::contains).toList().equals(found)) {
            return Optional.of("records that were not written, or not in this order");
        }
        Map<String, Long> lastCommitted = new HashMap<>();
        entries(fromOffset, highestWatermark).forEach(entry -> lastCommitted.put(entry.key(), entry.offset()));
        Set<String> keysFound = new HashSet<>();
        Set<Long> missing = new HashSet<>();
        for (Entry entry : written) {
            if (present.contains(entry)) {
                keysFound.add(entry.key());
                if (gone.contains(entry.offset())) {
                    return Optional.of("offset " + entry.offset() + " is back");
                }
                continue;
            }
            boolean superseded = lastCommitted.getOrDefault(entry.key(), -1L) > entry.offset();
            boolean expired = entry.isTombstone() && entry.offset() < Math.min(horizon, highestWatermark);
            if (!compacted || !(superseded || expired)) {
                return Optional.of("offset " + entry.offset() + " is lost");
            }
            if (!superseded && keysFound.contains(entry.key())) {
                return Optional.of("the tombstone at " + entry.offset() + " went before what it hid");
            }
            missing.add(entry.offset());
        }
        gone.addAll(missing);
        return Optional.empty();
    }

    int goneRecords() {
        return gone.size();
    }
}
