/** Carries replication and calls between brokers on standing HTTP/2 streams. Netty and the wire format; no rules. */
@NullMarked
package io.highwater.broker.stream;

import org.jspecify.annotations.NullMarked;
