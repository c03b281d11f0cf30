package io.highwater.controller.quorum;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;

/** This controller's running Ratis server. */
final class Group implements AutoCloseable {
    private final RaftServer server;
    private final RaftServer.Division division;
    private final RaftGroupId id;
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    Group(Introduction self, RaftProperties properties, RaftTransport transport, MetadataStateMachine machine)
            throws IOException {
        id = RaftGroupId.valueOf(self.groupId());
        Parameters parameters = transport.install(properties);
        // This counts only until the log names the members. Knowing none, a newcomer neither votes nor stands.
        List<Member> firstMembers = self.founders().contains(self.member()) ? self.founders() : List.of();
        server = RaftServer.newBuilder()
                .setServerId(self.member().peer().getId())
                .setGroup(RaftGroup.valueOf(id, peers(firstMembers)))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setProperties(properties)
                .setParameters(parameters)
                .setStateMachine(machine)
                .build();
        try {
            server.start();
            division = server.getDivision(id);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    RaftServer server() {
        return server;
    }

    boolean alive() {
        return division.getInfo().isAlive();
    }

    /** Present once this leader has committed an entry of its own term, and so has applied all earlier ones. */
    OptionalLong leadingTerm() {
        DivisionInfo info = division.getInfo();
        long term = info.getCurrentTerm();
        return info.isAlive() && info.isLeaderReady() && info.getCurrentTerm() == term
                ? OptionalLong.of(term)
                : OptionalLong.empty();
    }

    Optional<Member> leader() {
        RaftPeerId leader = division.getInfo().getLeaderId();
        return Optional.ofNullable(leader).map(Member::of);
    }

    /** During a change of members, both the old and the new. */
    List<Member> members() {
        return division.getRaftConf().getAllPeers().stream()
                .map(peer -> Member.of(peer.getId()))
                .toList();
    }

    /** Whether it has a vote that no unfinished change of members is still to give it. */
    boolean admitted(Member member) {
        Collection<RaftPeer> before = division.getRaftConf().getPreviousPeers();
        return members().contains(member) && (before.isEmpty() || before.contains(member.peer()));
    }

    CompletableFuture<RaftClientReply> append(Message entry) {
        try {
            return server.submitClientRequestAsync(RaftClientRequest.newBuilder()
                    .setClientId(client)
                    .setServerId(server.getId())
                    .setGroupId(id)
                    .setCallId(calls.incrementAndGet())
                    .setMessage(entry)
                    .setType(RaftClientRequest.writeRequestType())
                    .build());
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    long syncedIndex() {
        return division.getRaftLog().getFlushIndex();
    }

    boolean leadsWithUnsyncedEntries() {
        return division.getInfo().isLeader() && division.getRaftLog().getNextIndex() - 1 > syncedIndex();
    }

    /** Returns at once, and writes nothing. */
    void stepDown(Duration timeout) throws IOException {
        server.transferLeadershipAsync(new TransferLeadershipRequest(
                client, server.getId(), id, calls.incrementAndGet(), null, timeout.toMillis()));
    }

    /** Completes once the newcomer has caught up and has taken the place of any member with its number. */
    CompletableFuture<RaftClientReply> swapIn(Member newcomer) {
        List<Member> current = members();
        List<Member> wanted = new ArrayList<>(current);
        wanted.removeIf(member -> member.nodeId() == newcomer.nodeId());
        wanted.add(newcomer);
        var change = SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(peers(current))
                .setServersInNewConf(peers(wanted))
                .build();
        try {
            return server.setConfigurationAsync(
                    new SetConfigurationRequest(client, server.getId(), id, calls.incrementAndGet(), change));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static List<RaftPeer> peers(List<Member> members) {
        return members.stream().map(Member::peer).toList();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
