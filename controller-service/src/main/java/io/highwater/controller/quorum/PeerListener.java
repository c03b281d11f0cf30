package io.highwater.controller.quorum;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.highwater.kit.ClusterSecret;
import io.highwater.kit.DaemonThreads;
import io.highwater.kit.InternalJson;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.protocol.RaftServerProtocol;
import org.jspecify.annotations.Nullable;

/** The Raft port. It hands Ratis only messages that carry the cluster's secret and are meant for this very member. */
final class PeerListener implements AutoCloseable {
    /** The number is the format version. */
    static final String PATH = "/raft/v1/";

    static final String RECIPIENT = "Highwater-Recipient";

    private final HttpServer http;
    private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("raft-listener"));
    private final ClusterSecret secret;
    private final Supplier<Introduction> self;
    private final Object logLock = new Object();
    private volatile @Nullable RaftServerProtocol raft;

    PeerListener(QuorumSettings settings, ClusterSecret secret, Supplier<Introduction> self) throws CannotStart {
        this.secret = secret;
        this.self = self;
        // The JDK's server takes its options only this way. With Nagle's algorithm each reply would wait for 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        int port = settings.address(settings.nodeId()).orElseThrow().port();
        try {
            http = HttpServer.create(new InetSocketAddress(settings.bindAddress(), port), 0);
        } catch (IOException e) {
            throw new CannotStart(
                    "Cannot listen for Raft on " + settings.bindAddress() + ", port " + port + ": " + e.getMessage()
                            + ". Free the port, or change highwater.raft-peers or highwater.bind-address.",
                    e);
        }
        http.createContext("/", this::handle);
        http.setExecutor(threads);
        http.start();
    }

    void deliverTo(RaftServerProtocol server) {
        raft = server;
    }

    InetSocketAddress address() {
        return http.getAddress();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer;
            try {
                answer = answer(exchange);
            } catch (IOException | RuntimeException e) {
                answer = Answer.refusal(500, e.toString());
            }
            exchange.sendResponseHeaders(answer.status, answer.body.length);
            exchange.getResponseBody().write(answer.body);
        }
    }

    private Answer answer(HttpExchange exchange) throws IOException {
        if (!secret.accepts(exchange.getRequestHeaders().getFirst("Authorization"))) {
            return Answer.refusal(401, "Wrong cluster secret. All controllers need the same credentials file.");
        }
        String path = exchange.getRequestURI().getPath();
        byte[] body = exchange.getRequestBody().readNBytes(2 * RaftOptions.MAX_ENTRY_BYTES);
        if (path.equals(PATH + "introduction")) {
            return new Answer(200, InternalJson.MAPPER.writeValueAsBytes(self.get()));
        }
        // Ratis does not check whom a message is for. A wiped controller would vote and acknowledge as its old self.
        if (!self.get().member().toString().equals(exchange.getRequestHeaders().getFirst(RECIPIENT))) {
            return Answer.refusal(410, "This controller has another data directory than the member that was called.");
        }
        RaftServerProtocol server = raft;
        if (server == null) {
            return Answer.refusal(503, "This controller is starting.");
        }
        return switch (path) {
            case PATH + "vote" ->
                new Answer(
                        200,
                        server.requestVote(RequestVoteRequestProto.parseFrom(body))
                                .toByteArray());
            case PATH + "election" ->
                new Answer(
                        200,
                        server.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(body))
                                .toByteArray());
            // One at a time, so that a retry is never acknowledged while its first copy is still being synced.
            case PATH + "append" -> {
                synchronized (logLock) {
                    yield new Answer(
                            200,
                            server.appendEntries(AppendEntriesRequestProto.parseFrom(body))
                                    .toByteArray());
                }
            }
            case PATH + "snapshot" -> {
                synchronized (logLock) {
                    yield new Answer(
                            200,
                            server.installSnapshot(InstallSnapshotRequestProto.parseFrom(body))
                                    .toByteArray());
                }
            }
            default -> Answer.refusal(404, "This release speaks only " + PATH + " between controllers.");
        };
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdown();
    }

    private static final class Answer {
        final int status;
        final byte[] body;

        Answer(int status, byte[] body) {
            this.status = status;
            this.body = body;
        }

        static Answer refusal(int status, String reason) {
            return new Answer(status, reason.getBytes(StandardCharsets.UTF_8));
        }
    }
}
