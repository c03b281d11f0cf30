package io.highwater.admin.http;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param nextAfter the next page's {@code after}; null on the last page
 * @param total the matches on all pages
 */
public record Page<T>(List<T> items, @Nullable String nextAfter, int total) {
    public static final int MAX_ITEMS = 10_000;

    /**
     * A cursor names a place in the order and not an item, so that paging goes on when that item is gone.
     *
     * @param matches in order
     * @param pastCursor true from some item on
     */
    public static <T> Page<T> of(List<T> matches, Predicate<T> pastCursor, int limit, Function<T, String> cursor) {
        int from = 0;
        while (from < matches.size() && !pastCursor.test(matches.get(from))) {
            from++;
        }
        int to = from + Math.min(limit, matches.size() - from);
        return new Page<>(
                matches.subList(from, to),
                to < matches.size() ? cursor.apply(matches.get(to - 1)) : null,
                matches.size());
    }

    public <V> Page<V> map(Function<T, V> view) {
        return new Page<>(items.stream().map(view).toList(), nextAfter, total);
    }
}
