/** Clients that misbehave towards a broker of one's own cluster. The benchmark times them, and a system test runs them. */
@NullMarked
package io.highwater.benchmarks.offences;

import org.jspecify.annotations.NullMarked;
