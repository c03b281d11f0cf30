/** How the admin API reaches the brokers, with a time limit on every call. Changes go through the stock clients; reads
 * go straight to the broker that the image names. Kafka's message classes stay in this package. */
@NullMarked
package io.highwater.admin.kafka;

import org.jspecify.annotations.NullMarked;
