/** This broker's place in the cluster: its session with the controller, and the producer ids that it hands out. */
@NullMarked
package io.highwater.broker.membership;

import org.jspecify.annotations.NullMarked;
