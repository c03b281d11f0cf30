package io.highwater.benchmarks.report;

/** What a round can measure, in the order of the table. */
public enum Metric implements Measure {
    THROUGHPUT("MB/s", true),
    SLOWED_THROUGHPUT("MB/s with slow syncs", true),
    SLOWED_SHARE("share of the usual MB/s", true),
    ACK_P50("ack p50, ms", false),
    ACK_P99("ack p99, ms", false),
    ACK_P99_MOVING("ack p99 during the move, ms", false),
    MOVING_RATIO("times the usual", false),
    COPY_RATE("copied, MB/s", true),
    END_TO_END_P50("end-to-end p50, ms", false),
    END_TO_END_P99("end-to-end p99, ms", false),
    COMMITS("commits/s", true),
    TRANSACTIONS("transactions/s", true),
    FIRST_RECORD("first record after, ms", false),
    ALL_JOINED("all have joined after, s", false),
    ONE_LEFT("one has left after, s", false),
    SLOWEST_REFUSAL("slowest refusal, s", false),
    LONGEST_PAUSE("longest pause, s", false),
    NEW_LEADER("new leader serves after, s", false),
    LOST_RECORDS("acknowledged records lost", false),
    BACK_IN_SYNC("back in every ISR after, s", false),
    IDLE_CPU("all processes' CPU, % of a core", false),
    ISR_CHANGES("ISR changes", false),
    ELECTIONS("elections", false),
    BUSY("processors busy, %", true),
    BROKER_CPU("broker CPU, s/GB", false),
    CLIENT_CPU("client CPU, s/GB", false),
    DISK_WRITES("disk bytes per byte produced", false),
    BROKER_MEMORY("largest broker's resident MB", false);

    private final String label;
    private final boolean higherIsBetter;

    Metric(String label, boolean higherIsBetter) {
        this.label = label;
        this.higherIsBetter = higherIsBetter;
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public boolean worstMatters() {
        return this == LONGEST_PAUSE || this == NEW_LEADER || this == LOST_RECORDS;
    }

    @Override
    public boolean higherIsBetter() {
        return higherIsBetter;
    }
}
