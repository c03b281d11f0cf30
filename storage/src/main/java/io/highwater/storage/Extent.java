package io.highwater.storage;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a reader may find in a log's segment files.
 *
 * @param generation changes when the log is cut or deleted
 */
record Extent(List<Segment> closed, Segment active, EpochHistory epochs, int generation) {

    Segment segmentHolding(long offset) {
        int before = Sorted.countLeading(closed, segment -> segment.endOffset() <= offset);
        return before < closed.size() ? closed.get(before) : active;
    }

    List<Segment> segmentsBelow(long endOffset) {
        return Stream.concat(closed.stream(), Stream.of(active))
                .filter(segment -> segment.sizeBytes() > 0 && segment.baseOffset() < endOffset)
                .toList();
    }
}
