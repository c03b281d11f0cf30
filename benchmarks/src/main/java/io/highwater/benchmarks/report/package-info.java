/** Figures, their medians and spread, and the Markdown that shows them. */
@NullMarked
package io.highwater.benchmarks.report;

import org.jspecify.annotations.NullMarked;
