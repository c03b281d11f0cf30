/** The broker's event loops: which one owns a partition, and what runs at the end of each turn. Netty and threads. */
@NullMarked
package io.highwater.broker.loop;

import org.jspecify.annotations.NullMarked;
