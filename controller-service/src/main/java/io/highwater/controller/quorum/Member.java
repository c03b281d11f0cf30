package io.highwater.controller.quorum;

import java.util.UUID;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/** A voter. One that lost its disk forgot its votes, so it comes back as another member under the same number. */
record Member(int nodeId, UUID directoryId) {
    static Member parse(String text) {
        String[] parts = text.split("_", 2);
        if (parts.length != 2) {
            throw new IllegalArgumentException("Not a controller's identity: " + text);
        }
        return new Member(Integer.parseInt(parts[0]), UUID.fromString(parts[1]));
    }

    static Member of(RaftPeerId id) {
        return parse(id.toString());
    }

    /** It has no address: the transport takes that from the settings, so a controller can move. */
    RaftPeer peer() {
        return RaftPeer.newBuilder().setId(toString()).build();
    }

    @Override
    public String toString() {
        return nodeId + "_" + directoryId;
    }
}
