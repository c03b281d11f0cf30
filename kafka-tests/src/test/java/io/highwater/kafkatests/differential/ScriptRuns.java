package io.highwater.kafkatests.differential;

import io.highwater.kafkatests.support.ApacheKafka;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.TemporaryCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Runs a {@link Script} at each {@link Edge}, on two clusters that all scripts share. */
final class ScriptRuns implements TestTemplateInvocationContextProvider {

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return true;
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.create(getClass()));
        TemporaryCluster processes = store.computeIfAbsent(
                "processes",
                key -> TemporaryCluster.start(ClusterOptions.defaults().set("highwater.event-loops", "3")),
                TemporaryCluster.class);
        String embedded = ApacheKafka.sharedBy(context).bootstrapServers();
        Brokers kafka = store.computeIfAbsent("kafka", key -> Brokers.at(embedded), Brokers.class);
        Brokers highwater =
                store.computeIfAbsent("highwater", key -> Brokers.at(processes.bootstrapServers()), Brokers.class);
        return Stream.of(Edge.values()).map(edge -> new Run(edge, new Both(edge, kafka, highwater)));
    }

    private record Run(Edge edge, Both both)
            implements TestTemplateInvocationContext, ParameterResolver, AfterEachCallback {

        @Override
        public String getDisplayName(int invocationIndex) {
            return edge.toString();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Both.class;
        }

        @Override
        public Both resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return both;
        }

        @Override
        public void afterEach(ExtensionContext context) throws Exception {
            both.finish(List.of(
                    context.getRequiredTestMethod().getAnnotation(Script.class).value()));
        }
    }
}
