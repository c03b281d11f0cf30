/** Retention, compaction and deleting records, on real processes and through the stock clients. */
@NullMarked
package io.highwater.systemtests.retention;

import org.jspecify.annotations.NullMarked;
