/** The chaos run: stock clients work on real processes under a seeded schedule of faults, and their history is checked. */
@NullMarked
package io.highwater.systemtests.chaos;

import org.jspecify.annotations.NullMarked;
