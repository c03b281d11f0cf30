/** What a broker says about its replicas when asked. Offsets are never stored by the controller. Values only. */
@NullMarked
package io.highwater.metadata.status;

import org.jspecify.annotations.NullMarked;
