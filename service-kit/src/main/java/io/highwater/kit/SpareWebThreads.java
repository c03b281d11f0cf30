package io.highwater.kit;

import org.apache.catalina.connector.Connector;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;

/**
 * Lets the threads of a burst end. Tomcat gives work to its idle threads in turn, so with its default of a minute a few
 * heartbeats a second keep all of them alive.
 */
final class SpareWebThreads implements TomcatConnectorCustomizer {
    private static final int IDLE_MILLIS = 100;

    @Override
    public void customize(Connector connector) {
        connector.setProperty("threadsMaxIdleTime", Integer.toString(IDLE_MILLIS));
    }
}
