/** The broker's Spring Boot application. It only wires and manages; no record passes through it. */
@NullMarked
package io.highwater.broker;

import org.jspecify.annotations.NullMarked;
