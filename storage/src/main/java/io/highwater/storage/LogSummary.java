package io.highwater.storage;

/** What an event loop takes over of a log's state, at start-up and after a cut. It shares nothing that changes. */
record LogSummary(
        long startOffset,
        long endOffset,
        long highWatermark,
        long maxTimestamp,
        EpochHistory epochs,
        Producers producers,
        TransactionIndex transactions,
        boolean empty,
        long damagedFrom,
        boolean hasSetAside) {

    static LogSummary of(LogState state) {
        return new LogSummary(
                state.startOffset,
                state.endOffset(),
                state.highWatermark,
                state.closed.stream().mapToLong(Segment::maxTimestamp).reduce(state.active.maxTimestamp(), Math::max),
                state.epochs,
                state.producers.copy(),
                state.transactions.copy(),
                state.isEmpty(),
                state.damagedFrom,
                state.hasSetAside);
    }

    boolean damaged() {
        return damagedFrom != LogState.INTACT;
    }
}
