package io.highwater.broker.membership;

import io.highwater.metadata.command.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Hands out producer ids from blocks that the controller has committed, so that none is ever given out twice. */
public final class ProducerIds {
    private final Supplier<CompletableFuture<Reply.ProducerIds>> blocks;
    private long next;
    private long end;
    private CompletableFuture<?> refill = CompletableFuture.completedFuture(null);

    public ProducerIds(Supplier<CompletableFuture<Reply.ProducerIds>> blocks) {
        this.blocks = blocks;
    }

    /** Fetches a block ahead of need, so that new producers can start while no controller answers. */
    public synchronized void stockUp() {
        if (next == end && refill.isDone()) {
            refill = blocks.get().thenAccept(this::refilled);
        }
    }

    public synchronized CompletableFuture<Long> take() {
        if (next < end) {
            long id = next++;
            stockUp();
            return CompletableFuture.completedFuture(id);
        }
        stockUp();
        return refill.thenCompose(done -> take());
    }

    private synchronized void refilled(Reply.ProducerIds block) {
        next = block.first();
        end = block.first() + block.count();
    }
}
