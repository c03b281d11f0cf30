package io.highwater.testkit;

import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests, their constructors and their set-up methods a {@link LocalCluster} parameter. Before each test, nodes
 * that an earlier one stopped or froze are brought back; after a failed one, the end of each node's log is printed.
 *
 * <p>With {@code @ExtendWith}, all classes share one default cluster, so each test needs topic names of its own. In a
 * static {@code @RegisterExtension} field, {@link #forClass} gives a class its own.
 */
public final class HighwaterExtension implements ParameterResolver, BeforeEachCallback, AfterTestExecutionCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(HighwaterExtension.class);
    private static final int LOG_LINES = 60;

    private final ClusterOptions options;
    private final boolean shared;

    public HighwaterExtension() {
        this(ClusterOptions.defaults(), true);
    }

    private HighwaterExtension(ClusterOptions options, boolean shared) {
        this.options = options;
        this.shared = shared;
    }

    public static HighwaterExtension forClass(ClusterOptions options) {
        return new HighwaterExtension(options, false);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == LocalCluster.class;
    }

    @Override
    public LocalCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return cluster(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        LocalCluster cluster = cluster(context);
        cluster.nodes().stream().filter(NodeProcess::isRunning).forEach(NodeProcess::thaw);
        cluster.up();
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
        if (context.getExecutionException().isPresent()) {
            for (NodeProcess node : cluster(context).nodes()) {
                System.err.printf("The log of %s ends:%n%s%n", node, NodeLog.lastLines(node.log(), LOG_LINES));
            }
        }
    }

    private LocalCluster cluster(ExtensionContext context) {
        ExtensionContext owner = shared ? context.getRoot() : context;
        while (owner.getTestMethod().isPresent()) {
            owner = owner.getParent().orElseThrow();
        }
        return owner.getStore(NAMESPACE)
                .computeIfAbsent(
                        shared ? "shared" : this, key -> TemporaryCluster.start(options), TemporaryCluster.class);
    }
}
