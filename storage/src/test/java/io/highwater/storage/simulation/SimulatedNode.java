package io.highwater.storage.simulation;

import java.util.Random;

/** A file or a directory. */
sealed interface SimulatedNode permits SimulatedFile, SimulatedDirectory {
    /** Keeps what was synced, and any part of what was not. */
    void cutPower(Random random);
}
