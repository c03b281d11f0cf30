package io.highwater.broker.fetch;

/** The memory that a connection may take for a reply. Called on its loop. */
public interface ReplyRoom {
    /** Sets aside up to that many bytes, and says how many; 0 if there is no room now. */
    int reserve(int wantedBytes);

    void giveBack(int reservedBytes);
}
