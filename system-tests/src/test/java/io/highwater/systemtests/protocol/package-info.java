/** The Kafka protocol as clients see it, through the stock Java clients and raw requests against real processes. */
@NullMarked
package io.highwater.systemtests.protocol;

import org.jspecify.annotations.NullMarked;
