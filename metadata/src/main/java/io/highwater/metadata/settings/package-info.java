/** What a topic may be called and which settings it may have, under Kafka's names. JDK only. */
@NullMarked
package io.highwater.metadata.settings;

import org.jspecify.annotations.NullMarked;
