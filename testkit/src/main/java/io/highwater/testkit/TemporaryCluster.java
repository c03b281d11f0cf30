package io.highwater.testkit;

import java.util.List;

/** A cluster on free ports that leaves nothing behind, even if this JVM is killed. */
public final class TemporaryCluster extends LocalCluster implements AutoCloseable {
    private final Sandbox sandbox;

    private TemporaryCluster(Installation installation, Sandbox sandbox, List<String> jvmOptions) {
        super(installation, sandbox.directory(), jvmOptions);
        this.sandbox = sandbox;
    }

    /** Returns when the cluster serves. */
    public static TemporaryCluster start(ClusterOptions options) {
        return start(Installation.find(), options);
    }

    static TemporaryCluster start(Installation installation, ClusterOptions options) {
        Sandbox sandbox = Sandbox.under(options.parentDirectory());
        try {
            TemporaryCluster cluster = new TemporaryCluster(installation, sandbox, options.jvmOptions());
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
        sandbox.close();
    }
}
