package io.highwater.admin.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.IOContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.UTF8StreamJsonParser;
import tools.jackson.core.sym.ByteQuadsCanonicalizer;

/**
 * Jackson's parser for UTF-8, which can also hand out the {@link PlainText} that a string begins with, as bytes. Jackson
 * itself turns them into characters one by one, which takes longer than writing the record to a broker.
 */
final class BodyParser extends UTF8StreamJsonParser {
    /** What Tomcat reads at once. */
    private static final int BUFFER_BYTES = 8 << 10;

    static final class Factory extends JsonFactory {
        private static final long serialVersionUID = 1L;

        Factory(JsonFactoryBuilder settings) {
            super(settings);
        }

        @Override
        protected JsonParser _createParser(ObjectReadContext context, IOContext io, InputStream body) {
            JsonParser stock = super._createParser(context, io, body);
            if (!(stock instanceof UTF8StreamJsonParser)) {
                return stock;
            }
            // It has read the body's first bytes, to tell the encoding.
            ByteArrayOutputStream head = new ByteArrayOutputStream();
            stock.releaseBuffered(head);
            return new BodyParser(
                    context,
                    io,
                    stock.streamReadFeatures(),
                    context.getFormatReadFeatures(_formatReadFeatures),
                    body,
                    _byteSymbolCanonicalizer.makeChild(_factoryFeatures),
                    head.toByteArray());
        }
    }

    private BodyParser(
            ObjectReadContext context,
            IOContext io,
            int features,
            int jsonFeatures,
            InputStream rest,
            ByteQuadsCanonicalizer names,
            byte[] head) {
        super(
                context,
                io,
                features,
                jsonFeatures,
                rest,
                names,
                Arrays.copyOf(head, Math.max(head.length, BUFFER_BYTES)),
                0,
                head.length,
                0,
                false);
    }

    /**
     * Takes the plain start off the current string. {@link #readString} then gives the rest, so the string's end, its
     * escapes and its faults are still Jackson's to find.
     */
    void movePlainStart(OutputStream into) throws IOException {
        boolean more = _tokenIncomplete;
        while (more) {
            int end = PlainText.end(_inputBuffer, _inputPtr, _inputEnd);
            into.write(_inputBuffer, _inputPtr, end - _inputPtr);
            _inputPtr = end;
            more = end == _inputEnd && _loadMore();
        }
    }
}
