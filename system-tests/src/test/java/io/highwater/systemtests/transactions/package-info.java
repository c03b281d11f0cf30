/** Transactions on real processes, as applications use them. */
package io.highwater.systemtests.transactions;
