/** What operators do to a real cluster under load: add, drain, remove and restart brokers, and move replicas. */
@NullMarked
package io.highwater.systemtests.operations;

import org.jspecify.annotations.NullMarked;
