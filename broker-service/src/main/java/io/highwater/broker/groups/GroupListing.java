package io.highwater.broker.groups;

/** A group in a list. */
public record GroupListing(String groupId, GroupType type, String protocolType, String state) {}
