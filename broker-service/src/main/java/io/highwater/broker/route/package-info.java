/** Carries a client's work from its connection's event loop to the loops that own the partitions, and back. */
@NullMarked
package io.highwater.broker.route;

import org.jspecify.annotations.NullMarked;
