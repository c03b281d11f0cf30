package io.highwater.admin.http;

import org.apache.catalina.connector.Connector;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.stereotype.Component;

/** Tomcat makes a system call for each bufferful of an answer. Every open connection has one, so the heap bounds its size. */
@Component
final class SocketBuffers implements TomcatConnectorCustomizer {
    private static final int WRITE_BYTES = 32 << 10;

    @Override
    public void customize(Connector connector) {
        connector.setProperty("socket.appWriteBufSize", Integer.toString(WRITE_BYTES));
    }
}
