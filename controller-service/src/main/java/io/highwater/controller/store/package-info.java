/** The metadata as H2 tables: what a controller starts from and takes snapshots of. SQL runs on its own thread only. */
@NullMarked
package io.highwater.controller.store;

import org.jspecify.annotations.NullMarked;
