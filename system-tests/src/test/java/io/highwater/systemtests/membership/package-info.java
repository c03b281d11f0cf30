/** Consumer groups on real processes, from the stock Java client and from Spring, under both protocols. */
@NullMarked
package io.highwater.systemtests.membership;

import org.jspecify.annotations.NullMarked;
