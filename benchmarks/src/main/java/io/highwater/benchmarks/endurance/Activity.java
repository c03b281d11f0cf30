package io.highwater.benchmarks.endurance;

/** One kind of client's work, in episodes that each check their own results. */
interface Activity extends AutoCloseable {
    /**
     * An episode must not count on those before it, since any may have been given up.
     *
     * @param number counts from 0, and chooses among the ways in which an episode can go
     * @throws Verifier.Violation if a result is wrong
     */
    void episode(int number);

    /** Checks what only the whole run can show. */
    default void conclude() {}

    @Override
    default void close() {}
}
