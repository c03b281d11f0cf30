package io.highwater.admin.http;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.util.unit.DataSize;

/** Memory that the requests in progress share. Each holds its part through a {@link BodyMemory}. */
final class MemoryBudget {
    /** Each waits on one of the web server's 200 threads. */
    private static final int MAX_WAITING = 32;

    private final String setting;
    private final int sizeBytes;
    private final Semaphore free;
    private final Runnable whileQueued;

    /** A quarter more, which serves only the first bytes of a request, so that large ones never shut out small ones. */
    private final Semaphore reserve;

    private final Semaphore places = new Semaphore(MAX_WAITING);
    private volatile boolean ranShort;

    MemoryBudget(String setting, DataSize size) {
        this(setting, size, () -> {});
    }

    /** @param whileQueued runs whenever a request joins the queue or leaves it, and must not throw */
    MemoryBudget(String setting, DataSize size, Runnable whileQueued) {
        this.whileQueued = whileQueued;
        this.setting = setting;
        this.sizeBytes = Math.toIntExact(size.toBytes());
        this.free = new Semaphore(sizeBytes);
        this.reserve = new Semaphore(sizeBytes / 4);
    }

    String setting() {
        return setting;
    }

    int sizeBytes() {
        return sizeBytes;
    }

    boolean take(int bytes) {
        if (free.tryAcquire(bytes)) {
            return true;
        }
        ranShort = true;
        return false;
    }

    boolean takeFromReserve(int bytes) {
        return reserve.tryAcquire(bytes);
    }

    boolean take(int bytes, Duration wait) {
        if (!places.tryAcquire()) {
            return false;
        }
        try {
            whileQueued.run();
            boolean taken = free.tryAcquire(bytes, wait.toNanos(), TimeUnit.NANOSECONDS);
            whileQueued.run();
            return taken;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            places.release();
        }
    }

    void giveBack(int bytes, int reserveBytes) {
        free.release(bytes);
        reserve.release(reserveBytes);
    }

    /** Whether a request waits, or has found too little since the last call. */
    boolean wasShort() {
        boolean was = ranShort || free.hasQueuedThreads();
        ranShort = false;
        return was;
    }
}
