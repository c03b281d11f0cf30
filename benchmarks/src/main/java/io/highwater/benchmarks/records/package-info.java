/** The records that workloads write, and the check that exactly those came back. No I/O. */
@NullMarked
package io.highwater.benchmarks.records;

import org.jspecify.annotations.NullMarked;
