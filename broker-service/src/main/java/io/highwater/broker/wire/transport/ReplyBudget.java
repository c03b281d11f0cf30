package io.highwater.broker.wire.transport;

import java.util.concurrent.atomic.AtomicLong;

/** The memory that all connections share for replies that are not sent yet. Safe on any thread. */
final class ReplyBudget {
    /** A read brings its first batch however little it was granted, so it counts as at least a large one. */
    private static final int READ_BYTES = 1 << 20;

    /** A reply with no more than this beside its records is sent whatever the others hold. */
    private static final int FREE_BYTES = 8 << 10;

    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    ReplyBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    long usedBytes() {
        return usedBytes.get();
    }

    /** Grants at most a quarter of what is free, so that replies shrink before anyone has to go without. */
    int reserve(int wantedBytes) {
        int granted = (int) Math.max(0, Math.min(wantedBytes, (limitBytes - usedBytes.get()) / 4));
        charge(costOf(granted));
        return granted;
    }

    void giveBack(int reservedBytes) {
        refund(costOf(reservedBytes));
    }

    private long costOf(int grantedBytes) {
        return grantedBytes == 0 ? 0 : Math.max(grantedBytes, Math.min(READ_BYTES, limitBytes / 16));
    }

    /**
     * Records are rationed before they are read. Other replies cannot shrink or wait, so they may go half past the limit.
     * Each takes at most half of what is left of that, so a crowd of large ones leaves room for the smaller.
     *
     * @throws BadRequest if there is no room for a reply with that many bytes beside its records
     */
    void requireRoom(int fieldBytes) {
        if (fieldBytes > FREE_BYTES && fieldBytes > (limitBytes + limitBytes / 2 - usedBytes.get()) / 2) {
            throw new BadRequest("it asked for a reply of " + fieldBytes + " bytes, while others hold "
                    + usedBytes.get() + " of " + limitBytes + " (highwater.kafka.reply-memory)");
        }
    }

    void charge(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
    }

    /** Whether clients that leave their replies unread are starting to be a burden to the others. */
    boolean tight() {
        return usedBytes.get() > limitBytes / 4 * 3;
    }
}
