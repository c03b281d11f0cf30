/** The Kafka APIs that describe and change the cluster's topics and settings. The controller judges every change. */
@NullMarked
package io.highwater.broker.wire.admin;

import org.jspecify.annotations.NullMarked;
