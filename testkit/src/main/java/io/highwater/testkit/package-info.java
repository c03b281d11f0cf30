/**
 * Runs a cluster as separate processes on this machine, for {@code bin/cluster}, tests and benchmarks. It uses the
 * JDK alone, but for the JUnit extension.
 */
@NullMarked
package io.highwater.testkit;

import org.jspecify.annotations.NullMarked;
