package io.highwater.controller.quorum;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/**
 * What a controller tells the others of itself.
 *
 * @param founders the members that formed its group, which also name that group; empty until it has one
 */
record Introduction(String clusterId, Member member, List<Member> founders) {
    UUID groupId() {
        return UUID.nameUUIDFromBytes((clusterId + founders).getBytes(StandardCharsets.UTF_8));
    }
}
