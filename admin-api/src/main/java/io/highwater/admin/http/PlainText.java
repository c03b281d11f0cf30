package io.highwater.admin.http;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** ASCII that stands in a JSON string as it is, so that it needs neither decoding nor escaping. */
public final class PlainText {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long EACH_BYTE = 0x0101010101010101L;

    private PlainText() {}

    /** The index of the first other byte, or {@code to} if there is none. It looks at eight bytes at a time. */
    public static int end(byte[] array, int from, int to) {
        int at = from;
        while (at < to - Long.BYTES && plain((long) WORDS.get(array, at))) {
            at += Long.BYTES;
        }
        while (at < to && plain(Byte.toUnsignedLong(array[at]) * EACH_BYTE)) {
            at++;
        }
        return at;
    }

    /** Some byte's top bit is set if a byte is above 127, is below 32, or is a quote or a backslash: each then borrows. */
    private static boolean plain(long word) {
        long special = word
                | (word - ' ' * EACH_BYTE)
                | ((word ^ ('"' * EACH_BYTE)) - EACH_BYTE)
                | ((word ^ ('\\' * EACH_BYTE)) - EACH_BYTE);
        return (special & (EACH_BYTE << 7)) == 0;
    }
}
