/** Kafka clients in other languages, run as their users run them. Needs {@code .ci/install-clients}. */
@NullMarked
package io.highwater.systemtests.clients;

import org.jspecify.annotations.NullMarked;
