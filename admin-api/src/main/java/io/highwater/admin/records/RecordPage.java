package io.highwater.admin.records;

import io.highwater.admin.kafka.LogRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;

/** @param nextOffset where the next read goes on */
record RecordPage(List<StoredRecord> items, long nextOffset) {
    /** @param timestamp in milliseconds since 1970 */
    record StoredRecord(
            long offset,
            long timestamp,
            @Nullable Object key,
            @Nullable Object value,
            List<StoredHeader> headers) {
        static StoredRecord of(LogRecord record, Encodings encodings) {
            long offset = record.offset();
            List<StoredHeader> headers = new ArrayList<>();
            for (Header header : record.headers()) {
                ByteBuffer value = header.value() == null ? null : ByteBuffer.wrap(header.value());
                headers.add(new StoredHeader(header.key(), show(offset, "a header", encodings.headers(), value)));
            }
            return new StoredRecord(
                    offset,
                    record.timestamp(),
                    show(offset, "a key", encodings.keys(), record.key()),
                    show(offset, "a value", encodings.values(), record.value()),
                    headers);
        }
    }

    record StoredHeader(String key, @Nullable Object value) {}

    private static @Nullable Object show(long offset, String part, Encoding encoding, @Nullable ByteBuffer bytes) {
        try {
            return encoding.fromBytes(bytes);
        } catch (Encoding.Unfit unfit) {
            ProblemDetail problem = ProblemDetail.forStatusAndDetail(
                    HttpStatus.UNPROCESSABLE_CONTENT,
                    "The record at offset " + offset + " has " + part + " that is not " + unfit.getMessage()
                            + ". Read it with ?encoding=base64.");
            problem.setProperty("offset", offset);
            throw new ErrorResponseException(HttpStatus.UNPROCESSABLE_CONTENT, problem, unfit);
        }
    }
}
