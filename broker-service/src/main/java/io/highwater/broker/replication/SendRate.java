package io.highwater.broker.replication;

/** Measures the bytes per second of a feed, over the last three to six seconds. */
final class SendRate {
    private static final long WINDOW_MILLIS = 3_000;
    private static final long SHORTEST_MILLIS = 500;

    private long earlierMillis;
    private long earlierBytes;
    private long laterMillis;
    private long laterBytes;

    SendRate(long nowMillis) {
        earlierMillis = nowMillis;
        laterMillis = nowMillis;
    }

    void add(long bytes, long nowMillis) {
        if (nowMillis - laterMillis >= WINDOW_MILLIS) {
            earlierMillis = laterMillis;
            earlierBytes = laterBytes;
            laterMillis = nowMillis;
            laterBytes = 0;
        }
        laterBytes += bytes;
    }

    long bytesPerSecond(long nowMillis) {
        return (earlierBytes + laterBytes) * 1000 / Math.max(SHORTEST_MILLIS, nowMillis - earlierMillis);
    }
}
