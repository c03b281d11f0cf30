/** Fuzz targets. Each runs production code on one thread, in virtual time, and checks the outcome of every input. */
@NullMarked
package io.highwater.fuzz;

import org.jspecify.annotations.NullMarked;
