package io.highwater.controller.quorum;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/**
 * Carries Ratis's four messages over HTTP. The transports that come with Ratis can authenticate a peer only by a TLS
 * certificate, and deliver a message to whoever listens at an address. This one checks secret and recipient.
 */
final class RaftTransport implements RaftServerRpc, ServerFactory {
    private static final String KEY = RaftTransport.class.getName();

    private final Peers peers;
    private final PeerListener listener;
    private final RaftFiles files;

    RaftTransport(Peers peers, PeerListener listener, RaftFiles files) {
        this.peers = peers;
        this.listener = listener;
        this.files = files;
    }

    /** Makes this the transport of the server that is built from the properties and the returned parameters. */
    Parameters install(RaftProperties properties) {
        RaftConfigKeys.Rpc.setType(properties, getRpcType());
        Parameters parameters = new Parameters();
        parameters.put(KEY, this, RaftTransport.class);
        return parameters;
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        if (!request.getPreVote()) {
            // A candidate has just voted for itself.
            files.syncNames();
        }
        return RequestVoteReplyProto.parseFrom(send("vote", request.getServerRequest(), request));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(send("append", request.getServerRequest(), request));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(send("snapshot", request.getServerRequest(), request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(send("election", request.getServerRequest(), request));
    }

    private byte[] send(String operation, RaftRpcRequestProto header, MessageLite message) throws IOException {
        return peers.call(Member.parse(header.getReplyId().toStringUtf8()), operation, message.toByteArray());
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return this;
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        return listener.address();
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> added) {
        // Addresses come from the settings.
    }

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {
        // The next call opens a new connection by itself.
    }

    @Override
    public void start() {
        // The port is open before Ratis starts, because groups are formed through it.
    }

    @Override
    public void close() {
        // The quorum owns the port and the connections.
    }

    /** Ratis makes one of these from its name. */
    static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull(KEY, RaftTransport.class);
        }
    }
}
