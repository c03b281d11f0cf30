/** A real cluster with more data than its brokers' memory and journals hold. */
@NullMarked
package io.highwater.systemtests.volume;

import org.jspecify.annotations.NullMarked;
