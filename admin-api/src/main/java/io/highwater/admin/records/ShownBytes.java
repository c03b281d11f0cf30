package io.highwater.admin.records;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** A key or value on its way into an answer. It goes there from the broker's reply without ever being a Java string. */
final class ShownBytes extends JacksonSerializable.Base {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final int DECODED_AT_ONCE = 1024;

    private enum Form {
        PLAIN,
        ESCAPED,
        BASE64
    }

    private final Form form;
    private final byte[] array;
    private final int offset;
    private final int length;

    private ShownBytes(Form form, ByteBuffer bytes) {
        this.form = form;
        array = bytes.array();
        offset = bytes.arrayOffset() + bytes.position();
        length = bytes.remaining();
    }

    static ShownBytes asBase64(ByteBuffer bytes) {
        return new ShownBytes(Form.BASE64, bytes);
    }

    static ShownBytes asText(ByteBuffer bytes) throws Encoding.Unfit {
        if (plain(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.arrayOffset() + bytes.limit())) {
            return new ShownBytes(Form.PLAIN, bytes);
        }
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        CharBuffer discarded = CharBuffer.allocate(Math.min(DECODED_AT_ONCE, bytes.remaining()));
        for (ByteBuffer left = bytes.duplicate(); left.hasRemaining(); discarded.clear()) {
            if (decoder.decode(left, discarded, true).isError()) {
                throw new Encoding.Unfit("UTF-8 text", null);
            }
        }
        return new ShownBytes(Form.ESCAPED, bytes);
    }

    /** Whether all is ASCII that JSON takes as it is. It looks at eight bytes at a time. */
    private static boolean plain(byte[] array, int from, int to) {
        long found = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            found |= special((long) WORDS.get(array, at));
        }
        for (; at < to; at++) {
            found |= special(Byte.toUnsignedLong(array[at]) * EACH_BYTE);
        }
        return (found & (EACH_BYTE << 7)) == 0;
    }

    /** Some byte's top bit is set if a byte is above 127, is below 32, or is a quote or a backslash: each then borrows. */
    private static long special(long word) {
        return word
                | (word - ' ' * EACH_BYTE)
                | ((word ^ ('"' * EACH_BYTE)) - EACH_BYTE)
                | ((word ^ ('\\' * EACH_BYTE)) - EACH_BYTE);
    }

    @Override
    public void serialize(JsonGenerator json, SerializationContext context) {
        switch (form) {
            case PLAIN -> json.writeRawUTF8String(array, offset, length);
            case ESCAPED -> json.writeUTF8String(array, offset, length);
            case BASE64 -> json.writeBinary(array, offset, length);
        }
    }

    @Override
    public void serializeWithType(JsonGenerator json, SerializationContext context, TypeSerializer types) {
        serialize(json, context);
    }
}
