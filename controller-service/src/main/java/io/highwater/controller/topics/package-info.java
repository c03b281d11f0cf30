/** Creating and deleting topics, and placing their replicas. Plain state machines over an image. */
@NullMarked
package io.highwater.controller.topics;

import org.jspecify.annotations.NullMarked;
