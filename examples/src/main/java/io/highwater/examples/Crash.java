package io.highwater.examples;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The moment at which a consumer's process dies, and the payment that it is working on. */
record Crash(Moment moment, String payment) {
    static final Crash NEVER = new Crash(Moment.NEVER, "none");
    static final int EXIT_CODE = 137;

    enum Moment {
        AFTER_OFFSET_COMMIT,
        BEFORE_DATABASE_COMMIT,
        AFTER_DATABASE_COMMIT,
        BEFORE_TRANSACTION_COMMIT,
        AFTER_TRANSACTION_COMMIT,
        NEVER
    }

    /** Like kill -9: no finally block or shutdown hook runs, nothing is flushed, and the group is not told. */
    void ifDue(Moment now, ConsumerRecord<String, String> record) {
        if (now == moment && record.value().equals(payment)) {
            Runtime.getRuntime().halt(EXIT_CODE);
        }
    }
}
