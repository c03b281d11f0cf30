package io.highwater.broker.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails this module's test run, at its end, if any test has lost a Netty buffer. JUnit finds it as a service. */
public final class NoBufferLeaks implements BeforeAllCallback {
    private static final class Check implements AutoCloseable {
        private final BufferLeaks leaks = new BufferLeaks();

        @Override
        public void close() throws InterruptedException {
            assertThat(leaks.search()).as("buffers that were never released").isEmpty();
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(Check.class, key -> new Check());
    }
}
