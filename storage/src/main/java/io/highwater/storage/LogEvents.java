package io.highwater.storage;

/** What the segment writer and the scrub tell the loop of a log. The news of each arrives there in order. */
interface LogEvents {
    void reportDamage(StoredLog log);

    void reportFlaw(StoredLog log, Flaw flaw);

    /** The log's start is durably at this offset. */
    void reportStart(StoredLog log, long startOffset);

    /** Below this offset the files have lost records that the tail may still hold. */
    void reportCompacted(StoredLog log, long endOffset);
}
