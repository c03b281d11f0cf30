package io.highwater.systemtests.chaos;

import java.util.List;
import java.util.SplittableRandom;

/** One of a teller's orders, which it must carry out exactly once. Its accounts and amount follow from its number. */
record Transfer(int teller, long number) {
    private static final int ACCOUNTS = 10 * Shape.PARTITIONS;
    private static final int MAX_AMOUNT = 1000;

    /** The debit and the credit, whose accounts are in different partitions. */
    List<Posting> postings(int attempt) {
        SplittableRandom random = new SplittableRandom((long) teller << Integer.SIZE | number);
        int from = random.nextInt(ACCOUNTS);
        int to = (from + random.nextInt(1, Shape.PARTITIONS)) % ACCOUNTS;
        int amount = random.nextInt(1, MAX_AMOUNT);
        return List.of(new Posting(this, attempt, from, -amount), new Posting(this, attempt, to, amount));
    }

    @Override
    public String toString() {
        return "transfer " + number + " of teller " + teller;
    }
}
