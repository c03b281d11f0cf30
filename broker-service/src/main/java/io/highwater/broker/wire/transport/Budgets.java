package io.highwater.broker.wire.transport;

/** The memory that all connections share. */
record Budgets(RequestBudget requests, DecodeBudget decoded, ReplyBudget replies) {
    Budgets(ConnectionLimits limits) {
        this(
                new RequestBudget(limits.requestMemoryBytes()),
                new DecodeBudget(limits.decodedMemoryBytes()),
                new ReplyBudget(limits.replyMemoryBytes()));
    }
}
