/** One class for each kind of load. Each runs one round through the stock Java client and returns its figures. */
@NullMarked
package io.highwater.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
