/** Serves the web console's files. The console itself runs in the browser, and uses only the public REST API. */
@NullMarked
package io.highwater.admin.console;

import org.jspecify.annotations.NullMarked;
