package io.highwater.testkit;

/** A cluster on free ports that leaves nothing behind, even if this JVM is killed. */
public final class TemporaryCluster extends LocalCluster implements AutoCloseable {
    private final Sandbox sandbox;

    private TemporaryCluster(Installation installation, Sandbox sandbox, ClusterOptions options) {
        super(installation, sandbox.directory(), options.jvmOptions(), options.hosts());
        this.sandbox = sandbox;
    }

    /** Returns when the cluster serves. */
    public static TemporaryCluster start(ClusterOptions options) {
        return start(Installation.find(), options);
    }

    static TemporaryCluster start(Installation installation, ClusterOptions options) {
        Sandbox sandbox = Sandbox.under(options.parentDirectory());
        try {
            TemporaryCluster cluster = new TemporaryCluster(installation, sandbox, options);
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
