/** Starting, watching, limiting and cancelling moves of replicas. All of a move's state is the controller's. */
@NullMarked
package io.highwater.admin.moves;

import org.jspecify.annotations.NullMarked;
