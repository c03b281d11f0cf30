package io.highwater.broker.fetch;

import io.highwater.broker.route.Router;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The partitions that a consumer reads from this broker. A fetch looks only at those that changed or were left with
 * something to say, so idle partitions cost it nothing. A fetch without a session gets one for its own duration.
 */
final class Session {
    private final Router router;
    private final Runnable onChange;
    private final Map<FetchKey, Cursor> cursors = new HashMap<>();

    /** In the order in which they get their turn. */
    private Set<Cursor> changed = new LinkedHashSet<>();

    Session(Router router, Runnable onChange) {
        this.router = router;
        this.onChange = onChange;
    }

    int size() {
        return cursors.size();
    }

    void update(FetchOrder order) {
        order.positions().forEach((key, position) -> {
            Cursor cursor = cursors.computeIfAbsent(key, k -> new Cursor(k, position, router, this::notice));
            cursor.moveTo(position);
            changed.add(cursor);
        });
        if (order.full()) {
            return;
        }
        for (FetchKey key : order.forgotten()) {
            Cursor cursor = cursors.remove(key);
            if (cursor != null) {
                changed.remove(cursor);
                cursor.close();
            }
        }
    }

    private void notice(Cursor cursor) {
        // Word from another loop can arrive after the partition was forgotten.
        if (cursor.equals(cursors.get(cursor.key()))) {
            changed.add(cursor);
            onChange.run();
        }
    }

    boolean hasChanges() {
        return !changed.isEmpty();
    }

    Set<Cursor> takeChanges() {
        Set<Cursor> taken = changed;
        changed = new LinkedHashSet<>();
        return taken;
    }

    /**
     * Reports the partitions that a fetch looked at, and lines up those that need another look. The ones that had
     * records but got no room go first next time, and the ones that were served go last.
     */
    List<Fetched> report(Set<Cursor> seen, boolean everything) {
        List<Fetched> report = new ArrayList<>();
        List<Cursor> served = new ArrayList<>();
        Set<Cursor> changedMeanwhile = takeChanges();
        for (Cursor cursor : seen) {
            if (cursor.held() != null) {
                served.add(cursor);
                changedMeanwhile.remove(cursor);
            } else if (cursor.readable() || cursor.status().urgent()) {
                changed.add(cursor);
            }
            if (everything || cursor.hasNews()) {
                report.add(cursor.report());
            }
        }
        changed.addAll(changedMeanwhile);
        changed.addAll(served);
        return report;
    }

    void close() {
        cursors.values().forEach(Cursor::close);
        cursors.clear();
        changed.clear();
    }
}
