/** The one way from storage to files, and its production form. It knows nothing of logs. */
@NullMarked
package io.highwater.storage.disk;

import org.jspecify.annotations.NullMarked;
