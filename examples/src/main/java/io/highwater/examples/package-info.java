/** Three consumers that book payments, and a program that crashes them. They use the stock Kafka client and JDBC. */
@NullMarked
package io.highwater.examples;

import org.jspecify.annotations.NullMarked;
