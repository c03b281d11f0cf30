/** Shows replication: merges the controller's metadata with the offsets that only brokers know. It changes nothing. */
@NullMarked
package io.highwater.kit.isr;

import org.jspecify.annotations.NullMarked;
