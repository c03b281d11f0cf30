/**
 * Transactions: their coordinator, what a partition's leader demands of their writes and markers, and the calls between
 * the two. It sees no Spring, Netty, thread, clock or file.
 */
@NullMarked
package io.highwater.broker.transactions;

import org.jspecify.annotations.NullMarked;
