package io.highwater.admin.http;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.apache.coyote.AbstractProcessor;
import org.apache.coyote.Request;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.NioEndpoint.NioSocketWrapper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tomcat's usual protocol, with a view of its connections. A filter would not do: Tomcat also waits for a client before
 * the filters, for its headers, and after them, for the part of a body that nobody read.
 */
public final class OpenConnections extends Http11NioProtocol {
    private static final Logger LOG = LoggerFactory.getLogger(OpenConnections.class);

    /**
     * A glance at a connection, without a lock: the next one corrects what was out of date.
     *
     * @param onThread whether it occupies one of the server's threads
     * @param awaitsClient whether it waits for bytes, or for room to send some
     * @param request changes with each request
     * @param movedBytes of that request's body and answer
     */
    record Connection(
            NioSocketWrapper socket, boolean onThread, boolean awaitsClient, Object request, long movedBytes) {
        /** Closing it would free buffers that a thread is using. This wakes that thread, which then closes it. */
        void cut() {
            SocketChannel channel = socket.getSocket().getIOChannel();
            try {
                // Tomcat gives the holder of a closed connection's channel to the next connection.
                if (channel != null && !socket.isClosed()) {
                    channel.setOption(StandardSocketOptions.SO_LINGER, 0);
                    channel.shutdownInput();
                    channel.shutdownOutput();
                }
            } catch (IOException e) {
                LOG.debug("A connection ended before it was cut", e);
            }
        }
    }

    List<Connection> look() {
        return getEndpoint().getConnections().stream()
                .map(socket -> look((NioSocketWrapper) socket))
                .toList();
    }

    private static Connection look(NioSocketWrapper socket) {
        boolean onThread = socket.getLock().isLocked();
        boolean awaitsClient = (socket.interestOps() & (SelectionKey.OP_READ | SelectionKey.OP_WRITE)) != 0;
        if (socket.getCurrentProcessor() instanceof AbstractProcessor processor) {
            Request request = processor.getRequest();
            long moved = request.getBytesRead() + request.getResponse().getContentWritten();
            return new Connection(socket, onThread, awaitsClient, String.valueOf(request.getRequestId()), moved);
        }
        return new Connection(socket, onThread, awaitsClient, socket.getLastRead(), 0);
    }
}
