package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import io.highwater.metadata.PartitionId;
import io.highwater.storage.DiskSpace;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The leader's end of a stream from one follower. Its subscriptions take turns within the follower's credit. */
final class FollowerStream implements Link.Receiver<ToLeader> {
    private static final int LARGEST_READ_BYTES = 1024 * 1024;

    private final ShardContext shard;
    private final Function<PartitionId, @Nullable LeaderReplica> leaders;
    private final int followerId;
    private final Link<ToFollower> link;
    private final Consumer<FollowerStream> whenClosed;
    private final Map<Long, Feed> feeds = new LinkedHashMap<>();
    private final Map<Long, ToLeader.Subscribe> unserved = new LinkedHashMap<>();
    private final Queue<Feed> ready = new ArrayDeque<>();
    private final Runnable pump = this::pump;
    private long creditBytes;
    private DiskSpace space = DiskSpace.AMPLE;
    private boolean pumping;

    FollowerStream(
            ShardContext shard,
            Function<PartitionId, @Nullable LeaderReplica> leaders,
            int followerId,
            Link<ToFollower> link,
            Consumer<FollowerStream> whenClosed) {
        this.shard = shard;
        this.leaders = leaders;
        this.followerId = followerId;
        this.link = link;
        this.whenClosed = whenClosed;
    }

    @Override
    public void received(ToLeader message) {
        if (message instanceof ToLeader.Synced synced) {
            Feed feed = feeds.get(synced.subscription());
            if (feed != null) {
                feed.synced(synced);
            }
        } else if (message instanceof ToLeader.Credit credit) {
            grant(credit.bytes());
        } else if (message instanceof ToLeader.Space report) {
            space = report.space();
            feeds.values().forEach(Feed::spaceChanged);
        } else if (message instanceof ToLeader.Subscribe request) {
            // The follower may know an epoch first, or last. Either way a newer image is on its way to one of the two.
            if (!serve(request)) {
                unserved.put(request.subscription(), request);
            }
        } else if (message instanceof ToLeader.Unsubscribe ended) {
            unserved.remove(ended.subscription());
            Feed feed = feeds.get(ended.subscription());
            if (feed != null) {
                feed.cancel();
            }
        }
    }

    @Override
    public void closed() {
        List.copyOf(feeds.values()).forEach(Feed::cancel);
        unserved.clear();
        ready.clear();
        whenClosed.accept(this);
    }

    /** This broker has new roles, so it may now serve what it could not. */
    void retryUnserved() {
        unserved.values().removeIf(this::serve);
    }

    void send(ToFollower message) {
        link.send(message);
    }

    DiskSpace space() {
        return space;
    }

    void forget(long subscription) {
        feeds.remove(subscription);
    }

    void enqueue(Feed feed) {
        ready.add(feed);
        schedule();
    }

    void grant(int bytes) {
        creditBytes += bytes;
        schedule();
    }

    void spend(int bytes) {
        creditBytes -= bytes;
    }

    private boolean serve(ToLeader.Subscribe request) {
        LeaderReplica leader = leaders.apply(request.partition());
        if (leader == null || leader.leaderEpoch() != request.leaderEpoch()) {
            return false;
        }
        int index = leader.partition().replicas().indexOf(followerId);
        if (index < 0 || followerId == shard.brokerId) {
            return false;
        }
        Progress follower = leader.replicas().get(index);
        if (request.brokerEpoch() < follower.brokerEpoch()) {
            return false;
        }
        Feed current = follower.feed();
        if (current != null && request.brokerEpoch() == follower.brokerEpoch() && current.newerThan(request)) {
            // It was overtaken on the follower's other stream, and must not displace its successor.
            return true;
        }
        Broker broker = shard.image().broker(followerId);
        boolean registered = broker != null && broker.epoch() == request.brokerEpoch();
        if (!registered && request.startOffset() != leader.log().startOffset()) {
            // Whether its log can be trusted depends on what became of its disk, which its registration will show.
            return false;
        }
        boolean electable = follower.electable(leader.partition(), request.brokerEpoch());
        ToFollower objection = Reconciliation.objection(leader.log(), request, electable);
        if (objection != null) {
            if (current != null) {
                current.cancel();
            }
            follower.forget(leader.log().endOffset(), shard.nowMillis());
            link.send(objection);
        } else {
            Feed feed = new Feed(shard, this, request, leader, follower);
            feeds.put(request.subscription(), feed);
            feed.start(request.brokerEpoch());
        }
        return true;
    }

    private void schedule() {
        if (!pumping && creditBytes > 0 && !ready.isEmpty()) {
            pumping = true;
            shard.afterFlush(pump);
        }
    }

    private void pump() {
        while (creditBytes > 0 && !ready.isEmpty()) {
            ready.remove().send((int) Math.min(creditBytes, LARGEST_READ_BYTES));
        }
        pumping = false;
    }
}
