package io.highwater.broker.wire.transport;

import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all connections share for requests. Half-read requests could fill it and wait for each other for
 * ever, so one request at a time may overdraw it, and that right passes to the oldest that waits. Memory that
 * comes free goes to the smallest, so that a crowd of large requests does not hold up the others. Safe on any thread.
 */
final class RequestBudget {
    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong tickets = new AtomicLong();

    private final TreeSet<Ticket> waiting = new TreeSet<>(Comparator.comparingLong(ticket -> ticket.number));
    private final TreeSet<Ticket> waitingBySize = new TreeSet<>(
            Comparator.<Ticket>comparingInt(ticket -> ticket.requestBytes).thenComparingLong(ticket -> ticket.number));

    /** What the overdrawer was last granted. It has room of its own, and so takes none from the others. */
    private volatile long overdraftBytes;

    private volatile boolean anyWaiting;
    private @Nullable Ticket overdrawer;

    RequestBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    long usedBytes() {
        return usedBytes.get();
    }

    boolean fits(long bytes) {
        return !anyWaiting && usedBytes.get() + bytes <= limitBytes;
    }

    boolean anyWaiting() {
        return anyWaiting;
    }

    /** Whether what was taken without asking has gone well past the limit. */
    boolean overrun() {
        return freeBytes() < -limitBytes / 4;
    }

    private long freeBytes() {
        return limitBytes + overdraftBytes - usedBytes.get();
    }

    void charge(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
        if (anyWaiting) {
            wakeThoseThatFit();
        }
    }

    /** @param wake called, on any thread, when a refused request should ask again */
    Ticket newTicket(int requestBytes, Runnable wake) {
        return new Ticket(tickets.incrementAndGet(), requestBytes, wake);
    }

    /** Whether the request may take that many more bytes. If not, it is woken later. */
    synchronized boolean admit(Ticket ticket, long bytes) {
        leaveLine(ticket);
        boolean admitted = ticket.equals(overdrawer) || bytes <= freeBytes();
        if (!admitted && overdrawer == null) {
            overdrawer = ticket;
            admitted = true;
        }
        if (ticket.equals(overdrawer)) {
            overdraftBytes = bytes;
        } else if (!admitted) {
            ticket.wantedBytes = bytes;
            waiting.add(ticket);
            waitingBySize.add(ticket);
        }
        anyWaiting = !waiting.isEmpty();
        return admitted;
    }

    /** The request's memory is about to be refunded, or it was given up. */
    synchronized void finish(Ticket ticket) {
        leaveLine(ticket);
        if (ticket.equals(overdrawer)) {
            overdraftBytes = 0;
            overdrawer = waiting.pollFirst();
            if (overdrawer != null) {
                leaveLine(overdrawer);
                overdrawer.wake.run();
            }
        }
        wakeThoseThatFit();
    }

    private void leaveLine(Ticket ticket) {
        waiting.remove(ticket);
        waitingBySize.remove(ticket);
    }

    private synchronized void wakeThoseThatFit() {
        long freeBytes = freeBytes();
        while (!waiting.isEmpty() && waitingBySize.first().wantedBytes <= freeBytes) {
            Ticket smallest = waitingBySize.first();
            leaveLine(smallest);
            freeBytes -= smallest.wantedBytes;
            smallest.wake.run();
        }
        anyWaiting = !waiting.isEmpty();
    }

    /** One request's place in line. */
    static final class Ticket {
        private final long number;
        private final int requestBytes;
        private final Runnable wake;
        private long wantedBytes;

        private Ticket(long number, int requestBytes, Runnable wake) {
            this.number = number;
            this.requestBytes = requestBytes;
            this.wake = wake;
        }
    }
}
