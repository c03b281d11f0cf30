package io.highwater.broker.groups.classic;

import java.util.List;

/** A group as tools are shown it. Only a stable one shows its protocol and its members' metadata. */
public record ClassicDescription(String state, String protocolType, String protocol, List<MemberView> members) {}
