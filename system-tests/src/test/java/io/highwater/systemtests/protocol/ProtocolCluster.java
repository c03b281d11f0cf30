package io.highwater.systemtests.protocol;

import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.TemporaryCluster;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a {@link Cluster}: three brokers with a rack and three event loops each, shared by the whole package. The system
 * property {@code protocol.bootstrap} names a running cluster to use instead. Tests pass on Apache Kafka too, but for
 * those tagged {@link #HIGHWATER_ONLY}.
 */
final class ProtocolCluster implements ParameterResolver {
    static final String HIGHWATER_ONLY = "highwater-only";

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Cluster.class;
    }

    @Override
    public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.create(getClass()));
        String given = System.getProperty("protocol.bootstrap");
        String bootstrap = given != null
                ? given
                : store.computeIfAbsent("processes", key -> start(), TemporaryCluster.class)
                        .bootstrapServers();
        return store.computeIfAbsent("cluster", key -> new Cluster(bootstrap), Cluster.class);
    }

    private static TemporaryCluster start() {
        return TemporaryCluster.start(ClusterOptions.defaults()
                .set("highwater.event-loops", "3")
                .set("highwater.rack", "rack-${highwater.node-id:0}"));
    }
}
