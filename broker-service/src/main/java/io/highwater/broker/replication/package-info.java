/**
 * The replication rules as state machines: commit, ISR, truncation and roles. They take messages and the time, and see
 * no Spring, Netty, thread, clock or file.
 */
@NullMarked
package io.highwater.broker.replication;

import org.jspecify.annotations.NullMarked;
