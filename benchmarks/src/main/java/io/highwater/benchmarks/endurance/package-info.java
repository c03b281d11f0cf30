/** The mixed load of the endurance workload, and the judgement of what it leaves behind in the services. */
@NullMarked
package io.highwater.benchmarks.endurance;

import org.jspecify.annotations.NullMarked;
