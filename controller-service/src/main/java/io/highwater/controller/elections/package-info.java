/** Who leads a partition, and who is in its ISR and ELR. Pure functions of an image. */
@NullMarked
package io.highwater.controller.elections;

import org.jspecify.annotations.NullMarked;
