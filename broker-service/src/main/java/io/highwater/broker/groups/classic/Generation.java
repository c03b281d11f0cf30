package io.highwater.broker.groups.classic;

import io.highwater.broker.coordinator.FieldReader;
import io.highwater.broker.coordinator.FieldWriter;

/**
 * What is stored of a group beside its members.
 *
 * @param protocol empty while the group is, as is the leader
 * @param emptySinceMillis the time of day, or 0
 */
record Generation(
        int number, Phase phase, String protocolType, String protocol, String leaderId, long emptySinceMillis) {

    static final String KEY = "g";
    static final Generation NONE = new Generation(0, Phase.EMPTY, "", "", "", 0);

    Generation in(Phase next) {
        return new Generation(number, next, protocolType, protocol, leaderId, emptySinceMillis);
    }

    Generation ofType(String type) {
        return new Generation(number, phase, type, protocol, leaderId, emptySinceMillis);
    }

    Generation ledBy(String memberId) {
        return new Generation(number, phase, protocolType, protocol, memberId, emptySinceMillis);
    }

    Generation next(String nextProtocol, String nextLeaderId) {
        return new Generation(number + 1, Phase.ASSIGNING, protocolType, nextProtocol, nextLeaderId, 0);
    }

    Generation nextEmpty(long wallMillis) {
        return new Generation(number + 1, Phase.EMPTY, protocolType, "", "", wallMillis);
    }

    byte[] encode() {
        return new FieldWriter()
                .number(number)
                .text(phase.name())
                .text(protocolType)
                .text(protocol)
                .text(leaderId)
                .number(emptySinceMillis)
                .toBytes();
    }

    static Generation decode(byte[] stored) {
        FieldReader in = new FieldReader(stored);
        return new Generation(in.integer(), Phase.valueOf(in.text()), in.text(), in.text(), in.text(), in.number());
    }
}
