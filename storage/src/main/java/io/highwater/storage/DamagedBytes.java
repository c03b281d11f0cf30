package io.highwater.storage;

import java.io.IOException;
import java.nio.file.Path;

/** A segment file does not hold what was written to it. */
final class DamagedBytes extends IOException {
    private static final long serialVersionUID = 1L;

    private final long offset;

    DamagedBytes(Path file, Segment intact, String what) {
        super(file + " is damaged at byte " + intact.sizeBytes() + ", offset " + intact.endOffset() + ": " + what);
        offset = intact.endOffset();
    }

    /** The offset of the first batch that is bad. */
    long offset() {
        return offset;
    }
}
