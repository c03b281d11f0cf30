package io.highwater.broker.wire.transport;

import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all connections share for requests. Half-read requests could fill it and wait for each other for
 * ever, so one request at a time may overdraw it, and that right passes to the oldest that waits. Safe on any thread.
 */
final class RequestBudget {
    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong tickets = new AtomicLong();

    private final TreeSet<Ticket> waiting = new TreeSet<>(Comparator.comparingLong(ticket -> ticket.number));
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
    Ticket newTicket(Runnable wake) {
        return new Ticket(tickets.incrementAndGet(), wake);
    }

    /** Whether the request may take that many more bytes. If not, it is woken later. */
    synchronized boolean admit(Ticket ticket, long bytes) {
        waiting.remove(ticket);
        boolean admitted = ticket.equals(overdrawer) || usedBytes.get() + bytes <= limitBytes;
        if (!admitted && overdrawer == null) {
            overdrawer = ticket;
            admitted = true;
        }
        if (!admitted) {
            ticket.wantedBytes = bytes;
            waiting.add(ticket);
        }
        anyWaiting = !waiting.isEmpty();
        return admitted;
    }

    /** The request's memory has been refunded, or it was given up. */
    synchronized void finish(Ticket ticket) {
        waiting.remove(ticket);
        if (ticket.equals(overdrawer)) {
            overdrawer = waiting.pollFirst();
            if (overdrawer != null) {
                overdrawer.wake.run();
            }
        }
        wakeThoseThatFit();
    }

    private synchronized void wakeThoseThatFit() {
        long freeBytes = limitBytes - usedBytes.get();
        while (!waiting.isEmpty() && waiting.first().wantedBytes <= freeBytes) {
            Ticket oldest = waiting.first();
            waiting.remove(oldest);
            freeBytes -= oldest.wantedBytes;
            oldest.wake.run();
        }
        anyWaiting = !waiting.isEmpty();
    }

    /** One request's place in line. */
    static final class Ticket {
        private final long number;
        private final Runnable wake;
        private long wantedBytes;

        private Ticket(long number, Runnable wake) {
            this.number = number;
            this.wake = wake;
        }
    }
}
