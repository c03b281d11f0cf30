/**
 * The group coordinator: which groups exist, their committed offsets, and what a membership protocol must provide. The
 * protocols are in the packages below this one. It sees no Spring, Netty, thread, clock or file.
 */
@NullMarked
package io.highwater.broker.groups;

import org.jspecify.annotations.NullMarked;
