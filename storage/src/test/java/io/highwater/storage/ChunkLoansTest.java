package io.highwater.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ChunkLoansTest {
    private final ChunkPool pool = new ChunkPool(8 << 20, new ChunkLoans());

    @Test
    @Timeout(60)
    void aReferenceThatIsNeverReleasedIsFoundWhileOthersStillUseTheChunk() throws InterruptedException {
        Chunk inTheTail = pool.take(100);
        inTheTail.retain().release();
        pool.takeForReader(3 << 20).release();
        forgetToRelease(inTheTail);

        while (pool.lostChunks().isEmpty()) {
            System.gc();
            Thread.sleep(10);
        }

        assertThat(pool.lostChunks()).singleElement().asString().contains("forgetToRelease");
        inTheTail.release();
    }

    private static void forgetToRelease(Chunk chunk) {
        chunk.retain();
    }
}
