package io.highwater.testkit;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of one process of a cluster: {@code broker-2}, {@code controller-1} or {@code admin}. */
public record Node(Role role, int id) {
    /** Higher numbers would run into the ports of the next {@link PortLease}. */
    static final int MAX_ID = 19;

    public static final Node ADMIN = new Node(Role.ADMIN, 0);

    private static final Pattern NUMBERED = Pattern.compile("(?i)(broker|controller)-?([1-9][0-9]{0,8})");

    public Node {
        if (role != Role.ADMIN && (id < 1 || id > MAX_ID)) {
            throw new ClusterException("A local cluster numbers its %ss from 1 to %d, so there can be no %s-%d."
                    .formatted(role, MAX_ID, role, id));
        }
    }

    public static Node broker(int id) {
        return new Node(Role.BROKER, id);
    }

    public static Node controller(int id) {
        return new Node(Role.CONTROLLER, id);
    }

    public static Node parse(String name) {
        if (name.equalsIgnoreCase("admin")) {
            return ADMIN;
        }
        Matcher numbered = NUMBERED.matcher(name);
        if (!numbered.matches()) {
            throw new ClusterException("'" + name + "' is not a node. Name one like broker-2, controller-1 or admin.");
        }
        return new Node(Role.valueOf(numbered.group(1).toUpperCase(Locale.ROOT)), Integer.parseInt(numbered.group(2)));
    }

    @Override
    public String toString() {
        return role == Role.ADMIN ? "admin" : role + "-" + id;
    }
}
