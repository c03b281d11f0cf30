/** Which brokers may be given replicas, and which replicas should move for a drain, a rebalance or a new factor. Pure. */
@NullMarked
package io.highwater.metadata.planning;

import org.jspecify.annotations.NullMarked;
