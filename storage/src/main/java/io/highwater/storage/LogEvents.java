package io.highwater.storage;

/** What the segment writer tells the loop of a log. It arrives there in order. */
interface LogEvents {
    void reportDamage(StoredLog log);

    /** The log's start is durably at this offset. */
    void reportStart(StoredLog log, long startOffset);

    /** Below this offset the files have lost records that the tail may still hold. */
    void reportCompacted(StoredLog log, long endOffset);
}
