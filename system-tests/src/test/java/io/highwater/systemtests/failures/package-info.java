/** What a real cluster does when its processes are killed, frozen, stopped or emptied. */
@NullMarked
package io.highwater.systemtests.failures;

import org.jspecify.annotations.NullMarked;
