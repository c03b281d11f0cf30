package io.highwater.fuzz;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A part of an input: a byte that says what to do, and bytes to do it with. Steps have a mark between them and no
 * lengths, so a mutation that inserts or removes bytes disturbs only its own.
 */
record Step(int code, byte[] bytes) {
    private static final byte[] MARK = {(byte) 0xF5, (byte) 0xA7, (byte) 0xC9};
    private static final int MOST = 32;

    static Step of(int code, int... bytes) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Arrays.stream(bytes).forEach(out::write);
        return new Step(code, out.toByteArray());
    }

    static List<Step> split(byte[] input) {
        List<Step> steps = new ArrayList<>();
        for (int start = 0; start < input.length && steps.size() < MOST; ) {
            int end = start + 1;
            while (end < input.length && !isMark(input, end)) {
                end++;
            }
            steps.add(new Step(input[start] & 0xFF, Arrays.copyOfRange(input, start + 1, end)));
            start = end + MARK.length;
        }
        return steps;
    }

    private static boolean isMark(byte[] input, int at) {
        return at + MARK.length <= input.length && Arrays.equals(input, at, at + MARK.length, MARK, 0, MARK.length);
    }

    static byte[] join(Step... steps) {
        return join(List.of(steps));
    }

    static byte[] join(List<Step> steps) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Step step : steps) {
            out.write(step.code);
            out.writeBytes(step.bytes);
            out.writeBytes(MARK);
        }
        return out.toByteArray();
    }

    /** The low three bits of the code choose the action, and the others are flags. */
    int action() {
        return code & 7;
    }

    boolean has(int flag) {
        return (code & flag) != 0;
    }

    Step with(int flags) {
        return new Step(code | flags, bytes);
    }

    /** An unsigned byte, which is 0 past the end. */
    int at(int index) {
        return index < bytes.length ? bytes[index] & 0xFF : 0;
    }
}
