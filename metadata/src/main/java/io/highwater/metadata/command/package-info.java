/** What brokers and the admin API ask of the controller, and what it answers. Values only. */
@NullMarked
package io.highwater.metadata.command;

import org.jspecify.annotations.NullMarked;
