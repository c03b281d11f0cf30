package io.highwater.benchmarks.offences;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Patience;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;

/** One connection that sends whatever bytes it is given. */
final class Peer implements AutoCloseable {
    private static final int SMALL_WINDOW_BYTES = 4096;

    private final Socket socket = new Socket();

    Peer(Target target) {
        try {
            socket.setSoTimeout((int) Patience.LIMIT.toMillis());
            socket.setReceiveBufferSize(SMALL_WINDOW_BYTES);
            socket.setTcpNoDelay(true);
            socket.connect(target.broker());
        } catch (IOException e) {
            throw new BenchmarkFailure("Cannot connect to " + target.broker(), e);
        }
    }

    /** Returns false if either end has closed the connection. */
    boolean send(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    /** The next reply, or none if the connection was closed in its place. */
    Optional<ByteBuffer> receive() {
        try {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            byte[] reply = new byte[in.readInt()];
            in.readFully(reply);
            return Optional.of(ByteBuffer.wrap(reply));
        } catch (EOFException | SocketException closed) {
            return Optional.empty();
        } catch (IOException e) {
            throw new BenchmarkFailure("The broker neither answered nor hung up", e);
        }
    }

    /** Sends a request on a connection of its own, and times the reply or the hang-up from the request's last byte. */
    static Verdict ask(Target target, byte[] request) {
        try (Peer peer = new Peer(target)) {
            peer.send(request);
            long sentNanos = System.nanoTime();
            return new Verdict(peer.receive(), Duration.ofNanos(System.nanoTime() - sentNanos));
        }
    }

    record Verdict(Optional<ByteBuffer> reply, Duration after) {}

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
