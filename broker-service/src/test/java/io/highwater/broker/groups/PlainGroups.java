package io.highwater.broker.groups;

import io.highwater.metadata.PartitionId;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A coordinator with two plain protocols, and the topics "orders" and "other". Its calls are for the group "g". */
final class PlainGroups extends GroupRig {
    static final PlainProtocol CLASSIC = new PlainProtocol(GroupType.CLASSIC);
    static final PlainProtocol CONSUMER = new PlainProtocol(GroupType.CONSUMER);

    final PartitionId orders;
    final PartitionId other;

    PlainGroups() {
        this(LIMITS.memoryBytes());
    }

    PlainGroups(long memoryBytes) {
        super(new GroupMemory(memoryBytes), CLASSIC, CONSUMER);
        orders = new PartitionId(createTopic("orders", 10_000).id(), 0);
        other = new PartitionId(createTopic("other", 1).id(), 0);
    }

    static Committer member(String id) {
        return new Committer(id, null, 1, false, true);
    }

    CompletableFuture<String> run(Consumer<GroupDirectory> work) {
        return write("g", (groups, answer) -> {
            work.accept(groups);
            answer.send("done");
        });
    }

    CompletableFuture<String> join(PlainProtocol protocol, String member, String topic) {
        return run(groups -> groups.join("g", protocol).join(member, topic));
    }

    void leave(PlainProtocol protocol, String member) {
        run(groups -> groups.find("g", protocol).leave(member));
    }

    Long offset(PartitionId partition) {
        return fetch("g", partition).getNow(null);
    }
}
