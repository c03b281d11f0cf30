package io.highwater.kit;

import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes numbered threads that do not keep the process alive. */
public final class DaemonThreads extends CustomizableThreadFactory {
    private static final long serialVersionUID = 1L;

    public DaemonThreads(String name) {
        super(name + "-");
        setDaemon(true);
    }
}
