package io.highwater.fuzz;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import com.sun.management.ThreadMXBean;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.LoggerFactory;

/** What no input of any target may do: take time or memory out of proportion, or cause an exception that is only logged. */
final class Watch extends AppenderBase<ILoggingEvent> {
    /** Garbage counts too, and so does what the checks allocate. */
    private static final long MAX_ALLOCATED_BYTES = 64 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final List<BufferPoolMXBean> POOLS = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class);
    private static final Queue<AssertionError> LOGGED = new ConcurrentLinkedQueue<>();

    private Watch() {}

    /** Takes the log's place. */
    static void install() {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.setLevel(Level.WARN);
        Watch watch = new Watch();
        watch.start();
        root.addAppender(watch);
    }

    /** @param maxCpu of this thread, so that a busy machine does not count against an input */
    static void run(Target target, byte[] input, Duration maxCpu) throws IOException {
        long cpuNanos = THREADS.getCurrentThreadCpuTime();
        long classes = loadedClasses();
        long before = allocatedBytes();
        try {
            target.run(input);
        } finally {
            // It is the cause of whatever else went wrong.
            throwLogged(target);
        }
        long allocated = allocatedBytes() - before;
        Duration cpu = Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - cpuNanos);
        boolean excessive = allocated > MAX_ALLOCATED_BYTES || cpu.compareTo(maxCpu) > 0;
        if (excessive && loadedClasses() > classes) {
            // Loading and instrumenting classes happens on this thread too, so that measure says nothing.
            run(target, input, maxCpu);
        } else if (excessive) {
            throw new AssertionError(input.length + " bytes of input took " + cpu + " and allocated " + allocated);
        }
    }

    private static void throwLogged(Target target) {
        LOGGED.removeIf(logged -> target.mayLog(logged.getCause()));
        AssertionError first = LOGGED.peek();
        LOGGED.clear();
        if (first != null) {
            throw first;
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getThrowableProxy() instanceof ThrowableProxy proxy) {
            LOGGED.add(new AssertionError(event.getFormattedMessage(), proxy.getThrowable()));
        }
    }

    private static long loadedClasses() {
        return ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
    }

    private static long allocatedBytes() {
        return THREADS.getCurrentThreadAllocatedBytes()
                + POOLS.stream().mapToLong(BufferPoolMXBean::getMemoryUsed).sum()
                + PooledByteBufAllocator.DEFAULT.metric().usedDirectMemory();
    }
}
