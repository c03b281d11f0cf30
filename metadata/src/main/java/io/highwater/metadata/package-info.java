/** The cluster's metadata as immutable values, and the change records that lead from one image to the next. JDK only. */
@NullMarked
package io.highwater.metadata;

import org.jspecify.annotations.NullMarked;
