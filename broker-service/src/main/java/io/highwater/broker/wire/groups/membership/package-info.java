/** The handlers of both membership protocols. They translate, and leave every decision to the group's coordinator. */
@NullMarked
package io.highwater.broker.wire.groups.membership;

import org.jspecify.annotations.NullMarked;
