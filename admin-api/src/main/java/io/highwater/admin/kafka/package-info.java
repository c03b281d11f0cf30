/** How the admin API reaches the brokers: as a stock Kafka client, with a time limit on every call. */
@NullMarked
package io.highwater.admin.kafka;

import org.jspecify.annotations.NullMarked;
