package io.highwater.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Where each listener is, with every port moved by one offset. */
public record Ports(int offset) {
    static final String HOST = "127.0.0.1";

    private static final int MIN_OFFSET = 1024 - 8080;
    private static final int MAX_OFFSET = 65_535 - 9280 - Node.MAX_ID;

    public Ports {
        if (offset < MIN_OFFSET || offset > MAX_OFFSET) {
            throw new ClusterException("HIGHWATER_PORT_OFFSET is %d, but must be from %d to %d."
                    .formatted(offset, MIN_OFFSET, MAX_OFFSET));
        }
    }

    /** The ports that {@code HIGHWATER_PORT_OFFSET} asks for, if it is set. */
    static Optional<Ports> fromEnvironment() {
        return Environment.variable("HIGHWATER_PORT_OFFSET")
                .map(text -> new Ports(Environment.number("HIGHWATER_PORT_OFFSET", text)));
    }

    public int http(Node node) {
        return offset + (node.role() == Role.CONTROLLER ? 8180 : 8080) + node.id();
    }

    public int kafka(int broker) {
        return offset + 9091 + broker;
    }

    public int replication(int broker) {
        return offset + 9191 + broker;
    }

    public int raft(int controller) {
        return offset + 9280 + controller;
    }

    /** A node's ports, by what they speak. */
    Map<String, Integer> of(Node node) {
        Map<String, Integer> ports = new LinkedHashMap<>();
        ports.put("http", http(node));
        if (node.role() == Role.BROKER) {
            ports.put("kafka", kafka(node.id()));
            ports.put("replication", replication(node.id()));
        } else if (node.role() == Role.CONTROLLER) {
            ports.put("raft", raft(node.id()));
        }
        return ports;
    }

    public boolean areFree(Node node) {
        return of(node).values().stream().allMatch(Ports::isFree);
    }

    void requireFree(Node node) {
        of(node).forEach((listener, port) -> {
            if (!isFree(port)) {
                throw new ClusterException(("Port %d (%s, %s) is in use. Stop the program that has it, or move all of"
                                + " the cluster's ports with HIGHWATER_PORT_OFFSET.")
                        .formatted(port, node, listener));
            }
        });
    }

    static ServerSocket bind(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    private static boolean isFree(int port) {
        try {
            bind(port).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
