/** Assembles a running broker from storage, the replication rules and the listeners, and starts and stops it in order. */
@NullMarked
package io.highwater.broker.node;

import org.jspecify.annotations.NullMarked;
