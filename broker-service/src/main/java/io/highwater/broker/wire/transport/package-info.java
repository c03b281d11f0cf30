/**
 * Client connections on Netty: framing, the order of requests and replies, memory budgets and deadlines. It encodes and
 * decodes Kafka's messages without knowing what any of them means.
 */
@NullMarked
package io.highwater.broker.wire.transport;

import org.jspecify.annotations.NullMarked;
