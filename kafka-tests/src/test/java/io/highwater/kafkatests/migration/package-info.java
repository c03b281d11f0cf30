/** Carries out the manual's page on moving from Apache Kafka and back. */
@NullMarked
package io.highwater.kafkatests.migration;

import org.jspecify.annotations.NullMarked;
