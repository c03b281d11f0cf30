/**
 * The controller's decisions as plain state machines: commands and the time go in, changes and replies come out. No
 * Spring, Raft, thread, clock or file, so that a simulator can run them over a fake log.
 */
@NullMarked
package io.highwater.controller.rules;

import org.jspecify.annotations.NullMarked;
