package io.highwater.systemtests.chaos;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One record of the bank: half of a transfer.
 *
 * @param attempt the number of the teller's transaction that wrote it
 */
record Posting(Transfer transfer, int attempt, int account, int amount) {
    /** Stands for a record that no teller can have written. */
    static final Posting FOREIGN = new Posting(new Transfer(-1, -1), -1, 0, 0);

    private static final int BYTES = 4 * Integer.BYTES + Long.BYTES;

    static Posting of(byte @Nullable [] value) {
        if (value == null || value.length != BYTES) {
            return FOREIGN;
        }
        ByteBuffer bytes = ByteBuffer.wrap(value);
        return new Posting(
                new Transfer(bytes.getInt(), bytes.getLong()), bytes.getInt(), bytes.getInt(), bytes.getInt());
    }

    byte[] value() {
        return ByteBuffer.allocate(BYTES)
                .putInt(transfer.teller())
                .putLong(transfer.number())
                .putInt(attempt)
                .putInt(account)
                .putInt(amount)
                .array();
    }

    int partition() {
        return account % Shape.PARTITIONS;
    }

    @Override
    public String toString() {
        return "%+d for account %d (%s, transaction %d)".formatted(amount, account, transfer, attempt);
    }
}
