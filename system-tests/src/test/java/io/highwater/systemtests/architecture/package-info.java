/** The structure that the code must keep. */
@NullMarked
package io.highwater.systemtests.architecture;

import org.jspecify.annotations.NullMarked;
