/** Connects a Spring test context to its class's cluster. Only Spring loads it, from the user's own version. */
@NullMarked
package io.highwater.testkit.spring;

import org.jspecify.annotations.NullMarked;
