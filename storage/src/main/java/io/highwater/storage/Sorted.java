package io.highwater.storage;

import java.util.List;
import java.util.function.Predicate;

/** Binary search by a condition. */
final class Sorted {
    private Sorted() {}

    /** How many items meet a condition that holds for a prefix of the list and for nothing after it. */
    static <T> int countLeading(List<T> items, Predicate<T> leading) {
        int low = 0;
        int high = items.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (leading.test(items.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
