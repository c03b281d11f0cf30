/** Open transactions over REST: it joins what coordinators know with what the logs show, and aborts on request. */
@NullMarked
package io.highwater.admin.transactions;

import org.jspecify.annotations.NullMarked;
