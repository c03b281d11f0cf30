package io.highwater.broker.groups.classic;

import java.nio.ByteBuffer;

/** A member as others are shown it. Each buffer is a whole array, and is empty if there is nothing to show. */
public record MemberView(String id, Profile profile, ByteBuffer metadata, ByteBuffer assignment) {}
