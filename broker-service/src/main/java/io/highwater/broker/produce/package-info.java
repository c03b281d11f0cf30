/** Takes a connection's batches to their logs, validated and in order. It knows nothing of Kafka's message formats. */
@NullMarked
package io.highwater.broker.produce;

import org.jspecify.annotations.NullMarked;
