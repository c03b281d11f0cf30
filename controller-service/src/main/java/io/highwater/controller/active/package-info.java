/** The threads and sockets of the active controller: it runs the rules, watches brokers and feeds them the changes. */
@NullMarked
package io.highwater.controller.active;

import org.jspecify.annotations.NullMarked;
