/** What every handler of a Kafka API is built from. It knows no handler. */
@NullMarked
package io.highwater.broker.wire.api;

import org.jspecify.annotations.NullMarked;
