/** The Kafka requests that look after logs: deleting their records, and asking for their sizes. */
@NullMarked
package io.highwater.broker.wire.logs;

import org.jspecify.annotations.NullMarked;
