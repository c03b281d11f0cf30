package io.highwater.testkit;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * What {@link HighwaterTest} does in JUnit 5 and 6. After a failed test it prints the end of each node's log.
 *
 * <p>For options that an annotation cannot express, put {@link #forClass} in a static {@code @RegisterExtension} field.
 */
public final class HighwaterExtension
        implements ParameterResolver, BeforeAllCallback, BeforeEachCallback, AfterTestExecutionCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(HighwaterExtension.class);
    private static final int LOG_LINES = 60;

    /** Before 5.13, JUnit closes only its own kind of resource. */
    @SuppressWarnings("deprecation")
    private record Held(ClusterLease lease) implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            lease.close();
        }
    }

    private final @Nullable ClusterOptions ownOptions;

    public HighwaterExtension() {
        this(null);
    }

    private HighwaterExtension(@Nullable ClusterOptions ownOptions) {
        this.ownOptions = ownOptions;
    }

    /** Gives a class a cluster of its own. */
    public static HighwaterExtension forClass(ClusterOptions options) {
        return new HighwaterExtension(options);
    }

    /** Spring claims every parameter of an autowired constructor, and has the cluster as a bean. */
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == LocalCluster.class
                && Stream.of(parameter.getParameter(), parameter.getDeclaringExecutable())
                        .flatMap(element -> Stream.of(element.getAnnotations()))
                        .noneMatch(mark -> mark.annotationType().getSimpleName().equals("Autowired"));
    }

    @Override
    public LocalCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        LocalCluster cluster = cluster(context);
        // A test's constructor runs before beforeEach.
        if (parameter.getDeclaringExecutable() instanceof Constructor) {
            cluster.heal();
        }
        return cluster;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        cluster(context).heal();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        cluster(context).heal();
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
        List<ExtensionContext> classes = Stream.iterate(
                        context,
                        inner -> inner.getTestClass().isPresent(),
                        inner -> inner.getParent().orElseThrow())
                .filter(inner -> inner.getTestMethod().isEmpty())
                .toList();
        ClusterChoice choice = choice(classes);
        ExtensionContext holder = classes.stream()
                .filter(inner -> inner.getRequiredTestClass() == choice.owner())
                .findFirst()
                .orElse(context.getRoot());
        // The store's own method for this has different names in JUnit 5 and 6.
        ExtensionContext.Store store = holder.getStore(NAMESPACE);
        synchronized (NAMESPACE) {
            Held held = store.get(choice, Held.class);
            if (held == null) {
                held = new Held(ClusterLease.take(choice));
                store.put(choice, held);
            }
            return held.lease().cluster();
        }
    }

    /** @param classes the test's class, and then those that it is nested in */
    private ClusterChoice choice(List<ExtensionContext> classes) {
        if (ownOptions != null) {
            return new ClusterChoice(ownOptions, classes.get(classes.size() - 1).getRequiredTestClass());
        }
        return classes.stream()
                .map(inner -> ClusterChoice.of(inner.getRequiredTestClass()))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseGet(() -> new ClusterChoice(ClusterOptions.defaults(), null));
    }
}
