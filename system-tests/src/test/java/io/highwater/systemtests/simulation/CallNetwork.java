package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.Route;
import io.highwater.broker.transactions.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** Carries calls between brokers. It can do worse than any connection: lose, repeat and reorder single messages. */
final class CallNetwork {
    static final int LONGEST_DELAY_MILLIS = 3_000;

    final Condition unreliable;
    /** Every request so far. */
    final List<Message> requests = new ArrayList<>();

    private final Cluster cluster;
    private final Coordination coordination;
    private final List<Message> held = new ArrayList<>();
    private Predicate<Call> heldRequests = call -> false;
    private Predicate<Call> heldResponses = call -> false;

    record Message(Call call, Runnable arrival) {}

    CallNetwork(Cluster cluster, Coordination coordination) {
        this.cluster = cluster;
        this.coordination = coordination;
        unreliable = new Condition(cluster.scheduler, cluster.trace, "calls between brokers are unreliable");
    }

    void holdRequests(Predicate<Call> which) {
        heldRequests = which;
    }

    void holdResponses(Predicate<Call> which) {
        heldResponses = which;
    }

    /** Holds no more, and gives what was held to the caller. */
    List<Message> stopHolding() {
        heldRequests = call -> false;
        heldResponses = call -> false;
        List<Message> all = List.copyOf(held);
        held.clear();
        return all;
    }

    void release() {
        stopHolding().forEach(message -> message.arrival().run());
    }

    Link<Call.Request> connect(BrokerProcess from, int loop, Route route, Link.Receiver<Call.Response> receiver) {
        BrokerProcess to = cluster.machine(route.leader()).process();
        if (to == null) {
            from.loop(loop).execute(receiver::closed);
            return request -> {};
        }
        cluster.scheduler.repeat(500, () -> {
            boolean gone = cluster.machine(to.id).process() != to;
            if (gone) {
                from.loop(loop).execute(receiver::closed);
            }
            return !gone;
        });
        Lane there = cluster.network.lane(from.id, to.id);
        Lane back = cluster.network.lane(to.id, from.id);
        return request -> {
            Link<Call.Response> answer = response -> carry(
                    new Message(request.call(), () -> from.loop(loop).execute(() -> receiver.received(response))),
                    heldResponses,
                    back);
            Message message = new Message(
                    request.call(),
                    () -> to.loop(route.shard())
                            .execute(() -> coordination
                                    .transactions(to)
                                    .shard(route.shard())
                                    .accept(answer)
                                    .received(request)));
            requests.add(message);
            carry(message, heldRequests, there);
        };
    }

    private void carry(Message message, Predicate<Call> hold, Executor lane) {
        Scheduler scheduler = cluster.scheduler;
        if (hold.test(message.call())) {
            held.add(message);
            return;
        }
        if (!unreliable.holds() || scheduler.chance(0.9)) {
            lane.execute(message.arrival());
        }
        if (unreliable.holds() && scheduler.chance(0.5)) {
            int latestMillis = scheduler.oneOf(List.of(30, 200, LONGEST_DELAY_MILLIS));
            scheduler.after(scheduler.between(0, latestMillis), () -> lane.execute(message.arrival()));
        }
    }
}
