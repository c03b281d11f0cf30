package io.highwater.testkit;

import java.util.List;

/**
 * Where on this machine a node runs.
 *
 * @param address what it listens on
 * @param name what the other nodes know it by
 * @param commandPrefix goes before {@code java}, for example to enter a network namespace; it must keep its process id
 */
public record Host(String address, String name, List<String> commandPrefix) {
    public static final Host LOOPBACK = new Host(Ports.HOST, List.of());

    public Host {
        commandPrefix = List.copyOf(commandPrefix);
    }

    /** A host that is known by its address. */
    public Host(String address, List<String> commandPrefix) {
        this(address, address, commandPrefix);
    }
}
