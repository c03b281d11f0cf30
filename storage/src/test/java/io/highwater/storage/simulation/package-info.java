/** A disk, threads and batches for tests, here and in other modules. Everything random comes from a seed. */
@NullMarked
package io.highwater.storage.simulation;

import org.jspecify.annotations.NullMarked;
