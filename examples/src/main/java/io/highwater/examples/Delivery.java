package io.highwater.examples;

import static io.highwater.examples.Crash.Moment.AFTER_DATABASE_COMMIT;
import static io.highwater.examples.Crash.Moment.AFTER_OFFSET_COMMIT;
import static io.highwater.examples.Crash.Moment.AFTER_TRANSACTION_COMMIT;
import static io.highwater.examples.Crash.Moment.BEFORE_DATABASE_COMMIT;
import static io.highwater.examples.Crash.Moment.BEFORE_TRANSACTION_COMMIT;

import java.util.List;
import java.util.Locale;

/** The four examples. */
enum Delivery {
    AT_MOST_ONCE,
    AT_LEAST_ONCE,
    EXACTLY_ONCE,
    TRANSACTIONAL;

    /** The worst moments for this kind of consumer. */
    List<Crash> crashes() {
        return switch (this) {
            case AT_MOST_ONCE -> List.of(new Crash(AFTER_OFFSET_COMMIT, "C"));
            case AT_LEAST_ONCE -> List.of(new Crash(AFTER_DATABASE_COMMIT, "C"));
            case EXACTLY_ONCE -> List.of(new Crash(BEFORE_DATABASE_COMMIT, "C"), new Crash(AFTER_DATABASE_COMMIT, "C"));
            case TRANSACTIONAL ->
                List.of(new Crash(BEFORE_TRANSACTION_COMMIT, "C"), new Crash(AFTER_TRANSACTION_COMMIT, "C"));
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
