package io.highwater.systemtests.chaos;

import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.RetriableException;

/** What a producer was told about a record. */
sealed interface Outcome {
    record Acknowledged(long offset) implements Outcome {}

    /** The record may be in the log, once, or not at all. */
    record Unknown() implements Outcome {}

    record Refused(String error) implements Outcome {}

    /**
     * Errors 6, 7, 20 and 56, timeouts and disconnects say nothing about the log. Nor does any other error that the
     * client retries, sequence errors included: it shows only the last attempt's, and an earlier one may be stored.
     */
    static Outcome of(Exception error) {
        return error instanceof RetriableException || error instanceof OutOfOrderSequenceException
                ? new Unknown()
                : new Refused(error.toString());
    }
}
