package io.highwater.systemtests.simulation;

import io.highwater.metadata.command.Command.Heartbeat.Intent;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** What a broker does on SIGTERM: it asks to drain, hands its partitions over, has itself fenced and closes its logs. */
record CleanStop(Scheduler scheduler, Machine machine, BrokerProcess process) {
    private static final long CONTROLLER_PATIENCE_MILLIS = 2_000;
    private static final long HANDOVER_PATIENCE_MILLIS = 3_000;
    private static final long POLL_MILLIS = 10;

    void begin() {
        tell(Intent.DRAIN, this::handOver);
    }

    private void handOver() {
        Runnable leave = () -> tell(Intent.STOP, machine::close);
        await(process::drained, HANDOVER_PATIENCE_MILLIS, leave, leave);
    }

    private void tell(Intent intent, Runnable next) {
        AtomicBoolean heard = new AtomicBoolean();
        process.intend(intent, () -> heard.set(true));
        await(heard::get, CONTROLLER_PATIENCE_MILLIS, next, machine::close);
    }

    private void await(BooleanSupplier condition, long limitMillis, Runnable inTime, Runnable tooLate) {
        long deadlineMillis = scheduler.nowMillis() + limitMillis;
        scheduler.repeat(POLL_MILLIS, () -> {
            if (!process.responsive()) {
                return machine.process() == process;
            }
            boolean met = condition.getAsBoolean();
            if (!met && scheduler.nowMillis() < deadlineMillis) {
                return true;
            }
            (met ? inTime : tooLate).run();
            return false;
        });
    }
}
