package io.highwater.systemtests.simulation;

/** A fault that lasts, such as a cut link or a hung disk. Spells of it may overlap; it holds until all have ended. */
final class Condition {
    private final Scheduler scheduler;
    private final Trace trace;
    private final String description;
    private int spells;

    Condition(Scheduler scheduler, Trace trace, String description) {
        this.scheduler = scheduler;
        this.trace = trace;
        this.description = description;
    }

    boolean holds() {
        return spells > 0;
    }

    void begin() {
        if (spells++ == 0) {
            trace.note("%s", description);
        }
    }

    void end() {
        if (spells > 0 && --spells == 0) {
            trace.note("over: %s", description);
            scheduler.unblock();
        }
    }

    void holdFor(long millis) {
        begin();
        scheduler.after(millis, this::end);
    }
}
