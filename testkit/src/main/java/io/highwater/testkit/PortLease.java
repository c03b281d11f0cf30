package io.highwater.testkit;

import java.io.IOException;
import java.net.ServerSocket;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * A port offset that no other test on this machine uses. The lease is a socket on a port inside the block that no
 * node takes, so it holds across builds and users, and ends with the JVM. Every block lies below the ephemeral
 * range: an outgoing connection cannot take the port of a node that is restarting.
 */
final class PortLease implements AutoCloseable {
    private static final int FIRST_EPHEMERAL_PORT = 32_768;
    private static final int FIRST_OFFSET = 2600;

    // A cluster's ports are five short runs spread over 1,220 numbers, so four clusters interleave in one span.
    private static final int SPAN = 1300;
    private static final int BLOCKS_PER_SPAN = 4;
    static final int BLOCKS = (FIRST_EPHEMERAL_PORT - 8080 - FIRST_OFFSET) / SPAN * BLOCKS_PER_SPAN;

    private final Ports ports;
    private final ServerSocket socket;

    private PortLease(Ports ports, ServerSocket socket) {
        this.ports = ports;
        this.socket = socket;
    }

    /** Searches upwards from {@code HIGHWATER_PORT_OFFSET} if that is set, and otherwise from anywhere. */
    static PortLease take() {
        int first = Ports.fromEnvironment()
                .map(wanted -> (int) IntStream.range(0, BLOCKS)
                        .filter(block -> block(block).offset() < wanted.offset())
                        .count())
                .orElseGet(() -> ThreadLocalRandom.current().nextInt(BLOCKS));
        return IntStream.range(0, BLOCKS)
                .mapToObj(step -> block((first + step) % BLOCKS))
                .flatMap(ports -> tryToTake(ports).stream())
                .findFirst()
                .orElseThrow(() -> new ClusterException(
                        "All " + BLOCKS + " blocks of test ports are in use. Stop some clusters on this machine."));
    }

    static Ports block(int number) {
        return new Ports(FIRST_OFFSET + number / BLOCKS_PER_SPAN * SPAN + number % BLOCKS_PER_SPAN * (Node.MAX_ID + 1));
    }

    static Optional<PortLease> tryToTake(Ports ports) {
        try {
            ServerSocket socket = Ports.bind(ports.kafka(0));
            if (ports.areFree(Node.ADMIN)
                    && IntStream.rangeClosed(1, Node.MAX_ID)
                            .allMatch(id -> ports.areFree(Node.broker(id)) && ports.areFree(Node.controller(id)))) {
                return Optional.of(new PortLease(ports, socket));
            }
            socket.close();
            return Optional.empty();
        } catch (IOException leased) {
            return Optional.empty();
        }
    }

    Ports ports() {
        return ports;
    }

    @Override
    public void close() {
        Io.run("Cannot release the ports", socket::close);
    }
}
