/** The callers' side of the controller: finding the active one, sending it commands, and following its changes. */
@NullMarked
package io.highwater.kit.controller;

import org.jspecify.annotations.NullMarked;
