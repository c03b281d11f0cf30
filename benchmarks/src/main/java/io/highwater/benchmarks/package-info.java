/** The benchmark's command line, and the order in which it runs workloads on the systems that it compares. */
@NullMarked
package io.highwater.benchmarks;

import org.jspecify.annotations.NullMarked;
