/** The REST API as its users meet it, on real processes. */
@NullMarked
package io.highwater.systemtests.rest;

import org.jspecify.annotations.NullMarked;
