/** The controller service: its entry point, its settings, and the wiring of its parts. */
@NullMarked
package io.highwater.controller;

import org.jspecify.annotations.NullMarked;
