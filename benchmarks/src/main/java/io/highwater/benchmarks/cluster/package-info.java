/** The systems under test: how each is started, watched, broken and removed. Knows nothing of workloads. */
@NullMarked
package io.highwater.benchmarks.cluster;

import org.jspecify.annotations.NullMarked;
