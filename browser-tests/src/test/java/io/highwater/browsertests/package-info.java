/** Uses the console and Swagger UI in a real Chromium, on a real cluster, and times the console's pages. */
@NullMarked
package io.highwater.browsertests;

import org.jspecify.annotations.NullMarked;
