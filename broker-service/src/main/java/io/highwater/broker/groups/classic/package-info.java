/**
 * The classic protocol: all members join a generation, one of them works out the assignment, and the coordinator hands
 * it round. Plain state machines, with no thread, clock or file.
 */
@NullMarked
package io.highwater.broker.groups.classic;

import org.jspecify.annotations.NullMarked;
