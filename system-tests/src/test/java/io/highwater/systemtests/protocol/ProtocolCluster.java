package io.highwater.systemtests.protocol;

import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.TemporaryCluster;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives tests a {@link Cluster}: three brokers with a rack and three event loops each, shared by the whole package. */
final class ProtocolCluster implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Cluster.class;
    }

    @Override
    public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.create(getClass()));
        String bootstrap = store.computeIfAbsent("processes", key -> start(), TemporaryCluster.class)
                .bootstrapServers();
        return store.computeIfAbsent("cluster", key -> new Cluster(bootstrap), Cluster.class);
    }

    private static TemporaryCluster start() {
        return TemporaryCluster.start(ClusterOptions.defaults()
                .set("highwater.event-loops", "3")
                .set("highwater.rack", "rack-${highwater.node-id:0}"));
    }
}
