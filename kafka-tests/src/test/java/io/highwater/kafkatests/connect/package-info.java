/** A distributed Kafka Connect worker, run as a process against Highwater. */
@NullMarked
package io.highwater.kafkatests.connect;

import org.jspecify.annotations.NullMarked;
