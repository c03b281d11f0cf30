package io.highwater.kafkatests.differential;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that takes a {@link Both}. It runs twice: with every request in the lowest version that Highwater serves, and
 * in the highest.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(ScriptRuns.class)
public @interface Script {
    /** The APIs that it covers. A run fails unless it has compared a reply of each, in that run's version. */
    ApiKeys[] value();
}
