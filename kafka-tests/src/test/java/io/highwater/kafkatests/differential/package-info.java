/** Sends each request to Highwater and to Apache Kafka, and compares the whole replies. */
@NullMarked
package io.highwater.kafkatests.differential;

import org.jspecify.annotations.NullMarked;
