/**
 * What consumers may read: fetch sessions, long polls and offset look-ups. It knows nothing of Kafka's message formats.
 */
@NullMarked
package io.highwater.broker.fetch;

import org.jspecify.annotations.NullMarked;
