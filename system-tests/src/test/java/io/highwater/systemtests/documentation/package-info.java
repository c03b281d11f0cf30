/** Checks that the manual points at things that exist. */
@NullMarked
package io.highwater.systemtests.documentation;

import org.jspecify.annotations.NullMarked;
