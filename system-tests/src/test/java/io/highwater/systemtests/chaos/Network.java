package io.highwater.systemtests.chaos;

import io.highwater.testkit.Host;
import io.highwater.testkit.Node;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A network namespace for each broker and controller, joined by a bridge in this process's own, which bin/chaos made.
 * The clients and the admin API live on the bridge. Nothing leads out of it, and the namespaces have no names: each
 * ends with its last process, so the machine's network is never touched and nothing can be left behind.
 */
final class Network implements AutoCloseable {
    private static final String SUBNET = "10.0.0.";
    private static final int FIRST_EPHEMERAL_PORT = 32_768;
    private static final int SILENCE_MILLIS = 1500;
    private static final int ANSWER_MILLIS = 10_000;

    /** This machine does not allow it. */
    static final class Unavailable extends Exception {
        private static final long serialVersionUID = 1;

        Unavailable(String reason) {
            super(reason);
        }
    }

    private final List<Process> holders = new ArrayList<>();
    private final Map<Node, Host> hosts = new HashMap<>();
    private final List<Cut> cuts = new ArrayList<>();

    private Network() {}

    static Network connect(List<Node> nodes) throws Unavailable, IOException, InterruptedException {
        if (hasAnyAddress()) {
            throw new Unavailable("the run has no network namespace of its own");
        }
        // Outside the attempt below: without loopback not even the other faults can run.
        run(List.of("ip", "link", "set", "lo", "up"), "");
        Network network = new Network();
        try {
            network.build(nodes);
            return network;
        } catch (IOException e) {
            network.close();
            throw new Unavailable(e.getMessage());
        }
    }

    Map<Node, Host> hosts() {
        return hosts;
    }

    synchronized void cut(List<Cut> more) throws IOException, InterruptedException {
        cuts.addAll(more);
        install(more);
    }

    /** A link that two faults have cut stays cut until both are mended. */
    synchronized void mend(List<Cut> mended) throws IOException, InterruptedException {
        mended.forEach(cuts::remove);
        install(mended);
    }

    @Override
    public void close() {
        holders.forEach(holder -> holder.destroyForcibly().onExit().join());
    }

    private static boolean hasAnyAddress() throws InterruptedException, Unavailable {
        try {
            return !run(List.of("ip", "-oneline", "address", "show"), "").isEmpty();
        } catch (IOException e) {
            throw new Unavailable(e.getMessage());
        }
    }

    private void build(List<Node> nodes) throws IOException, InterruptedException {
        Host bridge = new Host(SUBNET + 1, List.of());
        hosts.put(Node.ADMIN, bridge);
        ip(
                bridge,
                "link add name hub type bridge",
                "address add %s/24 dev hub".formatted(bridge.address()),
                "link set hub up");
        for (Node node : nodes) {
            long pid = newNamespace();
            Host host = new Host(SUBNET + (hosts.size() + 1), List.of("nsenter", "--net=/proc/" + pid + "/ns/net"));
            hosts.put(node, host);
            ip(
                    bridge,
                    "link add name %s type veth peer name eth0 netns %d".formatted(node, pid),
                    "link set %s master hub up".formatted(node));
            ip(host, "link set lo up", "address add %s/24 dev eth0".formatted(host.address()), "link set eth0 up");
        }
        // A cut that does not bite would make every run pass, so one is tried.
        Node tried = nodes.get(0);
        List<Cut> trial = List.of(new Cut(Node.ADMIN, tried, true));
        cut(trial);
        boolean bites = !answers(tried, SILENCE_MILLIS);
        mend(trial);
        if (!bites || !answers(tried, ANSWER_MILLIS)) {
            throw new IOException("a trial link could not be cut and mended");
        }
    }

    /** Nothing listens there yet, so a refusal is the answer. */
    private boolean answers(Node node, int limitMillis) throws IOException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(hosts.get(node).address(), 1), limitMillis);
            return true;
        } catch (ConnectException refused) {
            return true;
        } catch (SocketTimeoutException silent) {
            return false;
        }
    }

    /** The holder lives until its input ends, so no longer than this JVM. Ctrl-C is for the run to handle. */
    private long newNamespace() throws IOException {
        Process holder = new ProcessBuilder("unshare", "--net", "sh", "-c", "trap '' INT; echo; read -r line").start();
        holders.add(holder);
        if (holder.getInputStream().read() < 0) {
            throw new IOException(new String(holder.getErrorStream().readAllBytes(), StandardCharsets.UTF_8).strip());
        }
        return holder.pid();
    }

    private void install(List<Cut> changed) throws IOException, InterruptedException {
        for (Node node : changed.stream().map(Cut::to).distinct().toList()) {
            String drops = cuts.stream()
                    .filter(cut -> cut.to().equals(node))
                    .map(cut -> "ip saddr %s%s drop;"
                            .formatted(
                                    hosts.get(cut.from()).address(),
                                    cut.callsOnly() ? " tcp dport < " + FIRST_EPHEMERAL_PORT : ""))
                    .collect(Collectors.joining(" "));
            String rules = """
                    add table ip chaos
                    flush table ip chaos
                    table ip chaos { chain arrivals { type filter hook input priority 0; %s }; }
                    """.formatted(drops);
            runOn(hosts.get(node), rules, "nft", "-f", "-");
        }
    }

    private static void ip(Host host, String... commands) throws IOException, InterruptedException {
        runOn(host, String.join("\n", commands) + "\n", "ip", "-batch", "-");
    }

    private static void runOn(Host host, String input, String... command) throws IOException, InterruptedException {
        run(Stream.concat(host.commandPrefix().stream(), Stream.of(command)).toList(), input);
    }

    private static String run(List<String> command, String input) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (var in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IOException(String.join(" ", command) + " failed: " + output);
        }
        return output;
    }
}
