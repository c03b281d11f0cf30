/** The Kafka APIs that find a coordinator, keep a group's offsets, and list and delete groups. */
@NullMarked
package io.highwater.broker.wire.groups;

import org.jspecify.annotations.NullMarked;
