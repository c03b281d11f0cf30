/** What is asked of both Highwater and Apache Kafka: every advertised API, with its error cases. */
@NullMarked
package io.highwater.kafkatests.scripts;

import org.jspecify.annotations.NullMarked;
