package io.highwater.storage;

import static io.highwater.storage.SimulatedStore.A;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.backup.Inventory;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreInventoryTest {
    @ParameterizedTest
    @ValueSource(longs = {0, 2})
    void itNamesTheEpochOfTheLastCommittedRecordEvenIfThatIsDeleted(long startOffset) throws IOException {
        SimulatedStore broker = new SimulatedStore(1).start();
        broker.write(A, 3, "a", "b");
        broker.commit(A);
        broker.write(A, 5, "c");
        broker.log(A).advanceStartTo(startOffset);
        broker.pass(1_000);
        broker.store.close();

        Inventory inventory = StoreInventory.of(broker.disk, broker.settings, UUID::randomUUID, null, 0);

        assertThat(inventory.logs()).singleElement().satisfies(log -> {
            assertThat(log.highWatermark()).isEqualTo(2);
            assertThat(log.committedEpoch()).isEqualTo(3);
            assertThat(log.epochAt(2)).isEqualTo(5);
        });
    }
}
