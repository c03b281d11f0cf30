package io.highwater.benchmarks.ceiling;

import io.highwater.benchmarks.cluster.ManagedCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.common.Node;

/** Three listeners on loopback that pose as three brokers, with a blocking thread for each connection. */
public final class DiscardServer implements AutoCloseable {
    /** Twice the largest request of a producer with default settings. */
    private static final int BUFFER_BYTES = 2 << 20;

    private final List<ServerSocketChannel> listeners = new ArrayList<>();
    private final List<Node> brokers = new ArrayList<>();

    DiscardServer() throws IOException {
        InetAddress host = InetAddress.getLoopbackAddress();
        for (int id : ManagedCluster.BROKERS) {
            ServerSocketChannel listener = ServerSocketChannel.open().bind(new InetSocketAddress(host, 0));
            listeners.add(listener);
            brokers.add(new Node(id, host.getHostAddress(), listener.socket().getLocalPort()));
        }
        Answers answers = new Answers(brokers);
        listeners.forEach(listener -> inBackground(() -> accept(listener, answers)));
    }

    /** Prints its addresses, and serves until its input ends, so that it never outlives the benchmark. */
    public static void main(String[] arguments) throws IOException {
        try (DiscardServer server = new DiscardServer()) {
            System.out.println(server.bootstrapServers());
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    String bootstrapServers() {
        return brokers.stream().map(node -> node.host() + ":" + node.port()).collect(Collectors.joining(","));
    }

    @Override
    public void close() throws IOException {
        for (ServerSocketChannel listener : listeners) {
            listener.close();
        }
    }

    private static void accept(ServerSocketChannel listener, Answers answers) {
        try {
            while (true) {
                SocketChannel connection = listener.accept();
                inBackground(() -> serve(connection, answers));
            }
        } catch (ClosedChannelException e) {
            // The server was closed.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void serve(SocketChannel connection, Answers answers) {
        ByteBuffer received = ByteBuffer.allocateDirect(BUFFER_BYTES);
        try (connection) {
            connection.setOption(StandardSocketOptions.TCP_NODELAY, true);
            while (fill(connection, received, Integer.BYTES)) {
                int size = received.getInt(0);
                int end = Integer.BYTES + size;
                if (size < 0 || size > BUFFER_BYTES - 2 * Integer.BYTES || !fill(connection, received, end)) {
                    return;
                }
                ByteBuffer answer = answers.to(received.slice(Integer.BYTES, size));
                ByteBuffer[] frame = {ByteBuffer.allocate(Integer.BYTES).putInt(0, answer.remaining()), answer};
                while (answer.hasRemaining()) {
                    connection.write(frame);
                }
                received.flip().position(end).compact();
            }
        } catch (IOException e) {
            // The client has gone.
        }
    }

    /** Reads until the buffer holds that many bytes, and at most a size field more. False if the stream ends first. */
    private static boolean fill(SocketChannel connection, ByteBuffer buffer, int bytes) throws IOException {
        // Reading the next request's size too saves a system call, and leaves next to nothing to move.
        buffer.limit(bytes + Integer.BYTES);
        while (buffer.position() < bytes) {
            if (connection.read(buffer) < 0) {
                return false;
            }
        }
        return true;
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }
}
