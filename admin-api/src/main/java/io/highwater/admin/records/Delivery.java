package io.highwater.admin.records;

import org.jspecify.annotations.Nullable;

/**
 * What became of one record of a request.
 *
 * @param offset null unless a broker acknowledged it
 * @param error why it is not known to be written
 */
record Delivery(
        int partition,
        @Nullable Long offset,
        Outcome outcome,
        @Nullable String error) {
    Delivery explained(String cause) {
        return error == null ? this : new Delivery(partition, offset, outcome, error + ". " + cause);
    }

    enum Outcome {
        WRITTEN,
        /** It never left the admin API. */
        NOT_WRITTEN,
        /** It may have reached a broker, but nothing confirms it. */
        UNKNOWN
    }
}
