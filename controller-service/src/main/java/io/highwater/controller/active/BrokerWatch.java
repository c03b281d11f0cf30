package io.highwater.controller.active;

import io.highwater.kit.DaemonThreads;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Endpoint;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds an idle connection to a broker's replication port, which the kernel closes the moment that the process dies.
 * A closed connection is only a hint, so it connects again, and only a refusal counts.
 */
final class BrokerWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerWatch.class);
    private static final int CONNECT_TIMEOUT_MILLIS = 1000;
    private static final long MAX_PAUSE_MILLIS = 500;

    private final Broker broker;
    private final Consumer<Broker> onRefused;
    private final Thread thread;
    /** An address that never let the controller in says nothing about the broker, and must not fence it for ever. */
    private boolean refusalMeansDeath;

    private BrokerWatch(Broker broker, boolean refusalMeansDeath, Consumer<Broker> onRefused) {
        this.broker = broker;
        this.refusalMeansDeath = refusalMeansDeath;
        this.onRefused = onRefused;
        this.thread = new DaemonThreads("watch-broker-" + broker.id()).newThread(this::watch);
    }

    /** @param mayBeDead whether a refusal counts even before any connection has succeeded */
    static BrokerWatch start(Broker broker, boolean mayBeDead, Consumer<Broker> onRefused) {
        BrokerWatch watch = new BrokerWatch(broker, mayBeDead, onRefused);
        watch.thread.start();
        return watch;
    }

    long epoch() {
        return broker.epoch();
    }

    private void watch() {
        long pauseMillis = 1;
        try {
            while (true) {
                long startNanos = System.nanoTime();
                holdConnection();
                // A dying process may accept one more connection before its port closes, so the first tries are quick.
                boolean held = System.nanoTime() - startNanos > TimeUnit.MILLISECONDS.toNanos(MAX_PAUSE_MILLIS);
                pauseMillis = held ? 1 : Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS);
                Thread.sleep(pauseMillis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void holdConnection() {
        Endpoint address = broker.addresses().replication();
        try (SocketChannel channel = SocketChannel.open()) {
            channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
            channel.socket().connect(new InetSocketAddress(address.host(), address.port()), CONNECT_TIMEOUT_MILLIS);
            refusalMeansDeath = true;
            ByteBuffer greeting = ByteBuffer.allocate(256);
            while (channel.read(greeting) >= 0) {
                greeting.clear();
            }
        } catch (ConnectException e) {
            if (refusalMeansDeath) {
                refusalMeansDeath = false;
                onRefused.accept(broker);
            }
        } catch (IOException | IllegalArgumentException e) {
            LOG.debug("No connection to broker {}. Its heartbeats alone tell whether it is up", broker.id(), e);
        }
    }

    /** The interrupt closes the connection too. */
    @Override
    public void close() {
        thread.interrupt();
    }
}
