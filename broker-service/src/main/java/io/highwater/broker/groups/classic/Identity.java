package io.highwater.broker.groups.classic;

import org.jspecify.annotations.Nullable;

/** Who a request says that it speaks for. */
public record Identity(String memberId, @Nullable String instanceId) {}
