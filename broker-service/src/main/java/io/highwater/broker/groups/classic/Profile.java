package io.highwater.broker.groups.classic;

import io.highwater.broker.coordinator.FieldReader;
import io.highwater.broker.coordinator.FieldWriter;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a member says of itself when it joins.
 *
 * @param instanceId null unless it is a static member
 * @param protocols its metadata for each protocol that it speaks, the preferred one first; each buffer is a whole array
 */
public record Profile(
        @Nullable String instanceId,
        String clientId,
        String clientHost,
        int sessionTimeoutMillis,
        int rebalanceTimeoutMillis,
        Map<String, ByteBuffer> protocols) {

    private static final int PROTOCOL_HEAP_BYTES = 256;

    @SuppressWarnings("ByteBufferBackingArray") // Each buffer is a whole array.
    byte[] metadata(String protocol) {
        ByteBuffer metadata = protocols.get(protocol);
        return metadata == null ? new byte[0] : metadata.array();
    }

    Profile withInstanceId(@Nullable String id) {
        return new Profile(id, clientId, clientHost, sessionTimeoutMillis, rebalanceTimeoutMillis, protocols);
    }

    long heapBytes() {
        return encode().length + (long) PROTOCOL_HEAP_BYTES * protocols.size();
    }

    byte[] encode() {
        FieldWriter out = new FieldWriter()
                .text(instanceId)
                .text(clientId)
                .text(clientHost)
                .number(sessionTimeoutMillis)
                .number(rebalanceTimeoutMillis);
        return out.list(protocols.keySet(), name -> out.text(name).bytes(metadata(name)))
                .toBytes();
    }

    static Profile decode(byte[] stored) {
        FieldReader in = new FieldReader(stored);
        Profile profile =
                new Profile(in.textOrNull(), in.text(), in.text(), in.integer(), in.integer(), new LinkedHashMap<>());
        for (int left = in.integer(); left > 0; left--) {
            profile.protocols.put(in.text(), ByteBuffer.wrap(in.bytes()));
        }
        return profile;
    }
}
