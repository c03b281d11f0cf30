/**
 * Moves of replicas between brokers: taking orders, and carrying each move from step to step. All of a move's state is
 * in the image, so any controller can go on with it. Plain rules: no clock, thread or I/O.
 */
@NullMarked
package io.highwater.controller.reassignment;

import org.jspecify.annotations.NullMarked;
