/** Apache Kafka's command-line tools, run against Highwater. */
@NullMarked
package io.highwater.kafkatests.tools;

import org.jspecify.annotations.NullMarked;
