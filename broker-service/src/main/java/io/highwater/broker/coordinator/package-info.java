/**
 * What the group and transaction coordinators share: a state machine for each partition of an internal topic, loaded
 * from that partition and answering only from what is committed there. It sees no Spring, Netty, thread, clock or file.
 */
@NullMarked
package io.highwater.broker.coordinator;

import org.jspecify.annotations.NullMarked;
