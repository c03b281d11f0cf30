/** What the tests on real processes share: a REST client, stock Kafka clients and waiting. */
@NullMarked
package io.highwater.systemtests.support;

import org.jspecify.annotations.NullMarked;
