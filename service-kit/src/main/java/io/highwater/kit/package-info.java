/** What every service needs once: shared settings, the cluster secret, internal JSON and problem details. */
@NullMarked
package io.highwater.kit;

import org.jspecify.annotations.NullMarked;
