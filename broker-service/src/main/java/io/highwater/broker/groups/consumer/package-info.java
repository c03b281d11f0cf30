/**
 * The consumer protocol (KIP-848): the coordinator assigns the partitions, and each member moves towards its share
 * through its own heartbeats. Plain state machines, with no thread, clock or file.
 */
@NullMarked
package io.highwater.broker.groups.consumer;

import org.jspecify.annotations.NullMarked;
