package io.highwater.testkit;

import java.nio.file.Path;
import java.util.function.Function;

/** A cluster on free ports that leaves nothing behind, even if this JVM is killed. */
public final class TemporaryCluster extends LocalCluster implements AutoCloseable {
    private final Sandbox sandbox;

    private TemporaryCluster(Services services, Sandbox sandbox, ClusterOptions options) {
        super(services, sandbox.directory(), LeakSearch.jvmOptions(options.jvmOptions()), options.hosts());
        this.sandbox = sandbox;
    }

    /** Returns when the cluster serves. It runs the bundle on the class path, or else the checkout. */
    public static TemporaryCluster start(ClusterOptions options) {
        return start(
                directory -> Bundle.isOnClassPath() ? new Bundle(directory.resolve("services")) : Installation.find(),
                options);
    }

    static TemporaryCluster start(Function<Path, Services> servicesIn, ClusterOptions options) {
        Sandbox sandbox = Sandbox.under(options.parentDirectory());
        try {
            TemporaryCluster cluster = new TemporaryCluster(servicesIn.apply(sandbox.directory()), sandbox, options);
            cluster.adopt(new ClusterPlan(
                    options.controllers(),
                    ClusterPlan.firstBrokers(options.brokers()),
                    sandbox.ports(),
                    options.settings()));
            cluster.up();
            return cluster;
        } catch (RuntimeException e) {
            sandbox.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try (sandbox) {
            if (exists()) {
                LeakSearch.requireNone(this);
            }
        }
    }
}
