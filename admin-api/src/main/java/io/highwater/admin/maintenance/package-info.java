/** Taking a broker out of service: for a restart, or for good. */
@NullMarked
package io.highwater.admin.maintenance;

import org.jspecify.annotations.NullMarked;
