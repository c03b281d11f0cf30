package io.highwater.systemtests.compose;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands in for a published port: it passes each connection on to a container's address. */
final class Forwarder implements AutoCloseable {
    private final ServerSocket listener;
    private final InetSocketAddress target;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Forwarder(InetSocketAddress published, InetSocketAddress target) throws IOException {
        this.listener = new ServerSocket(published.getPort(), 0, published.getAddress());
        this.target = target;
        threads.submit(this::accept);
    }

    private Void accept() throws IOException {
        while (true) {
            Socket outer = listener.accept();
            threads.submit(() -> {
                try (outer;
                        Socket inner = new Socket(target.getAddress(), target.getPort())) {
                    threads.submit(() -> copy(inner, outer));
                    return copy(outer, inner);
                }
            });
        }
    }

    private static long copy(Socket from, Socket to) throws IOException {
        try (to) {
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
