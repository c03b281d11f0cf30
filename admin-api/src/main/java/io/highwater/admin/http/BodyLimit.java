package io.highwater.admin.http;

import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Bounds each request's body, and all bodies in progress together. Only bytes that have arrived count. */
@Component
final class BodyLimit extends OncePerRequestFilter {
    private final long maxBodyBytes;
    private final Semaphore freeBytes;

    BodyLimit(RestLimits limits) {
        this.maxBodyBytes = limits.maxBodySize().toBytes();
        this.freeBytes = new Semaphore(Math.toIntExact(limits.bodyMemory().toBytes()));
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        CountedBody body = new CountedBody(request);
        try {
            chain.doFilter(
                    new HttpServletRequestWrapper(request) {
                        @Override
                        public ServletInputStream getInputStream() {
                            return body;
                        }
                    },
                    response);
        } finally {
            freeBytes.release(body.heldBytes);
        }
    }

    private final class CountedBody extends ServletInputStream {
        private final HttpServletRequest request;
        private int heldBytes;
        private boolean finished;

        CountedBody(HttpServletRequest request) {
            this.request = request;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = request.getInputStream().read(buffer, offset, length);
            finished = count < 0;
            if (!finished) {
                hold(count);
            }
            return count;
        }

        private void hold(int bytes) {
            if (Math.max(request.getContentLengthLong(), (long) heldBytes + bytes) > maxBodyBytes) {
                throw new Refusal(
                        ErrorCode.MESSAGE_TOO_LARGE,
                        "The body is larger than " + maxBodyBytes
                                + " bytes (highwater.rest.max-body-size). Split it into several requests.");
            }
            if (!freeBytes.tryAcquire(bytes)) {
                throw new Refusal(
                        ErrorCode.REQUEST_TIMED_OUT,
                        "Other requests hold all the memory for bodies (highwater.rest.body-memory). Nothing was"
                                + " changed; try again.");
            }
            heldBytes += bytes;
        }

        @Override
        public boolean isFinished() {
            return finished;
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
            throw new IllegalStateException("Bodies are read by blocking");
        }
    }
}
