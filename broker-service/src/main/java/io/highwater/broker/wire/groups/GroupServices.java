package io.highwater.broker.wire.groups;

import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.groups.classic.ClassicProtocol;
import io.highwater.broker.groups.consumer.ConsumerProtocol;

/** What the handlers of the group APIs work with. */
public record GroupServices(
        Coordinators<GroupDirectory> coordinators, ClassicProtocol classic, ConsumerProtocol consumer) {}
