/** Figures, their medians and spread, and the tables and charts that show them. */
@NullMarked
package io.highwater.benchmarks.report;

import org.jspecify.annotations.NullMarked;
