/** Apache Kafka's brokers and programs, for the tests of this module. */
@NullMarked
package io.highwater.kafkatests.support;

import org.jspecify.annotations.NullMarked;
