package io.highwater.controller.brokers;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ChangeReason;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When the active controller last heard from each broker. This is soft state: it is never stored, and a new controller
 * starts without it. A wrong verdict costs availability but never a record, because epochs give the safety.
 */
public final class Sessions {
    /** How many timeouts a controller waits when most brokers are silent, since the fault is then likely its own. */
    private static final int SELF_DOUBT_TIMEOUTS = 3;

    private final long timeoutMillis;
    private final long graceEndMillis;
    private final Map<Integer, Session> sessions = new HashMap<>();
    private long nowMillis;
    private long listeningSinceMillis;
    private boolean doubtsItself;

    /** @param graceMillis how long brokers have to find this controller */
    public Sessions(long timeoutMillis, long graceMillis, long nowMillis) {
        this.timeoutMillis = timeoutMillis;
        this.graceEndMillis = nowMillis + graceMillis;
        this.nowMillis = nowMillis;
        this.listeningSinceMillis = nowMillis;
    }

    /** A long gap between two calls means that the controller was paused, which is not held against the brokers. */
    public void advanceTo(long monotonicMillis) {
        if (monotonicMillis - nowMillis > timeoutMillis / 3) {
            listeningSinceMillis = monotonicMillis;
        }
        nowMillis = monotonicMillis;
    }

    void heard(Broker broker) {
        Session session = of(broker);
        session.heardMillis = nowMillis;
        session.gone = false;
    }

    /** The broker's process is known to be dead. A later heartbeat overrules this. */
    void gone(Broker broker) {
        of(broker).gone = true;
    }

    void stop(Broker broker) {
        of(broker).stopped = true;
    }

    boolean stopped(Broker broker) {
        return of(broker).stopped;
    }

    /** Whether this controller has lately heard from the broker's process, and knows of no end to it. */
    boolean running(Broker broker) {
        Session session = of(broker);
        return !session.gone && !session.stopped && session.heardMillis != null && silence(session) <= timeoutMillis;
    }

    /** The live brokers that are to be fenced now, each with the reason. */
    Map<Broker, ChangeReason> ended(Collection<Broker> brokers) {
        List<Broker> live = brokers.stream().filter(Broker::live).toList();
        long quiet = live.stream()
                .filter(broker -> silence(of(broker)) > timeoutMillis / 2)
                .count();
        boolean mostAreQuiet = quiet > 1 && quiet > live.size() / 2;
        if (doubtsItself && !mostAreQuiet) {
            // Brokers come back one by one, and the last must not pay for the time in which none got through.
            listeningSinceMillis = nowMillis;
        }
        doubtsItself = mostAreQuiet;
        // Brokers that went silent together are fenced together, so that all of them stay eligible for election.
        boolean waitsLonger = doubtsItself
                && live.stream().noneMatch(broker -> silence(of(broker)) > SELF_DOUBT_TIMEOUTS * timeoutMillis);
        Map<Broker, ChangeReason> ended = new LinkedHashMap<>();
        for (Broker broker : live) {
            Session session = of(broker);
            if (session.stopped) {
                ended.put(broker, ChangeReason.BROKER_STOPPING);
            } else if (session.gone) {
                ended.put(broker, ChangeReason.BROKER_DOWN);
            } else if (!waitsLonger
                    && silence(session) > timeoutMillis
                    && (session.heardMillis != null || nowMillis > graceEndMillis)) {
                ended.put(broker, ChangeReason.BROKER_SILENT);
            }
        }
        // The same goes for the brokers that a new controller inherits: after a total outage they all look live, and
        // fencing them one by one would elect the dead and drop the first from every ELR.
        if (live.stream().anyMatch(broker -> of(broker).heardMillis == null && !ended.containsKey(broker))) {
            ended.keySet().removeIf(broker -> of(broker).heardMillis == null);
        }
        return ended;
    }

    private long silence(Session session) {
        Long heard = session.heardMillis;
        return nowMillis - (heard == null ? listeningSinceMillis : Math.max(heard, listeningSinceMillis));
    }

    private Session of(Broker broker) {
        Session session = sessions.get(broker.id());
        if (session != null && session.epoch == broker.epoch()) {
            return session;
        }
        Session fresh = new Session(broker.epoch());
        // An older epoch shows up while its successor's registration is being committed, and must not displace it.
        if (session == null || session.epoch < broker.epoch()) {
            sessions.put(broker.id(), fresh);
        }
        return fresh;
    }

    private static final class Session {
        final long epoch;

        @Nullable
        Long heardMillis;

        boolean gone;
        boolean stopped;

        Session(long epoch) {
            this.epoch = epoch;
        }
    }
}
