package io.highwater.broker.groups.classic;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the part that all versions of a consumer's subscription and assignment share: a version, then the topics. */
final class ConsumerPayloads {
    static final String PROTOCOL_TYPE = "consumer";

    private ConsumerPayloads() {}

    /** Null if the member's metadata is not a subscription. */
    static @Nullable Set<String> topics(Profile profile) {
        ByteBuffer in = profile.protocols().values().iterator().next().duplicate();
        try {
            in.getShort();
            Set<String> topics = new HashSet<>();
            for (int left = in.getInt(); left > 0; left--) {
                topics.add(name(in));
            }
            return topics;
        } catch (BufferUnderflowException malformed) {
            return null;
        }
    }

    /** Zero if the bytes are not an assignment. */
    static int partitionCount(byte[] assignment) {
        ByteBuffer in = ByteBuffer.wrap(assignment);
        int count = 0;
        try {
            if (in.hasRemaining()) {
                in.getShort();
                for (int topics = in.getInt(); topics > 0; topics--) {
                    name(in);
                    for (int left = in.getInt(); left > 0; left--, count++) {
                        in.getInt();
                    }
                }
            }
            return count;
        } catch (BufferUnderflowException malformed) {
            return 0;
        }
    }

    private static String name(ByteBuffer in) {
        byte[] name = new byte[Short.toUnsignedInt(in.getShort())];
        in.get(name);
        return new String(name, StandardCharsets.UTF_8);
    }
}
