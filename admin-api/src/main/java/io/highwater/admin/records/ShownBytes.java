package io.highwater.admin.records;

import io.highwater.admin.http.PlainText;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** A key or value on its way into an answer. It goes there from the broker's reply without ever being a Java string. */
final class ShownBytes extends JacksonSerializable.Base {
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
        int end = bytes.arrayOffset() + bytes.limit();
        if (PlainText.end(bytes.array(), bytes.arrayOffset() + bytes.position(), end) == end) {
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
