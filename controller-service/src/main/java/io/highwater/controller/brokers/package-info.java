/** Brokers' sessions: registration, heartbeats and fencing. Plain state machines that are told the time. */
@NullMarked
package io.highwater.controller.brokers;

import org.jspecify.annotations.NullMarked;
