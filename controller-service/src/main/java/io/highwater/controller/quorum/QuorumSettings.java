package io.highwater.controller.quorum;

import io.highwater.kit.NodeAddress;
import io.highwater.metadata.Endpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** @param peers every controller's Raft address, this one's included */
public record QuorumSettings(
        String clusterId,
        int nodeId,
        Path dataDir,
        String bindAddress,
        List<NodeAddress> peers,
        Duration electionTimeout,
        int snapshotEveryEntries) {

    Optional<Endpoint> address(int id) {
        return peers.stream()
                .filter(peer -> peer.id() == id)
                .map(NodeAddress::endpoint)
                .findFirst();
    }

    List<Integer> others() {
        return peers.stream().map(NodeAddress::id).filter(id -> id != nodeId).toList();
    }
}
