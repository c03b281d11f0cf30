/** A server that acknowledges every record and keeps none, to show what the client itself can reach. */
@NullMarked
package io.highwater.benchmarks.ceiling;

import org.jspecify.annotations.NullMarked;
