/** The Kafka listener: one small handler for each API. Kafka's message classes go no further than this package. */
@NullMarked
package io.highwater.broker.wire;

import org.jspecify.annotations.NullMarked;
