/** Reads files of settings, and stops a service that was given a setting which no service has. */
@NullMarked
package io.highwater.kit.settings;

import org.jspecify.annotations.NullMarked;
