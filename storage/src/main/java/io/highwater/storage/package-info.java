/**
 * What a broker sees of its logs. Storage starts no thread and reads no clock: it runs on the executors that it is
 * given and reaches the disk through one interface, so that a simulation can stand in for both.
 */
@NullMarked
package io.highwater.storage;

import org.jspecify.annotations.NullMarked;
