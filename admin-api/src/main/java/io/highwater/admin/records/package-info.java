/** Writing and reading records over REST, through the stock Kafka client. It keeps no position for anyone. */
@NullMarked
package io.highwater.admin.records;

import org.jspecify.annotations.NullMarked;
