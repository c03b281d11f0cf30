package io.highwater.admin.http;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One request's share of the memory that all request bodies and pages of records in progress may hold together. */
public final class BodyMemory {
    /** The request attribute that holds it. */
    public static final String ATTRIBUTE = "highwater.bodyMemory";

    private final Semaphore freeBytes;
    private int heldBytes;
    private boolean released;

    BodyMemory(Semaphore freeBytes) {
        this.freeBytes = freeBytes;
    }

    public boolean tryHold(int bytes) {
        return freeBytes.tryAcquire(bytes) && keep(bytes);
    }

    /** Waits for other requests to finish, and refuses this one if they take too long. */
    public void hold(int bytes, Duration wait) {
        try {
            if (freeBytes.tryAcquire(bytes, wait.toNanos(), TimeUnit.NANOSECONDS) && keep(bytes)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Refusal(
                ErrorCode.REQUEST_TIMED_OUT,
                "Too little is left of the memory for bodies and pages. Nothing was changed. Try again, or raise"
                        + " highwater.rest.body-memory.");
    }

    /** A reader may still be at work for a request whose client has left. */
    private synchronized boolean keep(int bytes) {
        if (released) {
            freeBytes.release(bytes);
            return false;
        }
        heldBytes += bytes;
        return true;
    }

    synchronized void release() {
        freeBytes.release(heldBytes);
        heldBytes = 0;
        released = true;
    }
}
