/** {@code bin/cluster} and the README's tour, run as a user runs them. */
@NullMarked
package io.highwater.systemtests.launcher;

import org.jspecify.annotations.NullMarked;
