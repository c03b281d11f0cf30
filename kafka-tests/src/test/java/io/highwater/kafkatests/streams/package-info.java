/** A Kafka Streams application on Highwater, in a process of its own. */
@NullMarked
package io.highwater.kafkatests.streams;

import org.jspecify.annotations.NullMarked;
