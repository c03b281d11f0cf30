/** The handlers of the transaction APIs. They translate, and leave every decision to the package of transactions. */
@NullMarked
package io.highwater.broker.wire.transactions;

import org.jspecify.annotations.NullMarked;
