/** What a restore of the metadata starts from, and how it keeps data directories bound to one history. */
@NullMarked
package io.highwater.metadata.backup;

import org.jspecify.annotations.NullMarked;
