/** The controller's HTTP face: commands, the stream of changes, and health. */
@NullMarked
package io.highwater.controller.http;

import org.jspecify.annotations.NullMarked;
