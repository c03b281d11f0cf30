package io.highwater.admin.http;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Takes a body as JSON if it has no type, or the one that curl, PowerShell or {@code fetch} give it unasked. Any web
 * page can send these, so this is safe only behind the kit's check of the origin.
 */
@Component
final class JsonByDefault extends OncePerRequestFilter {
    private static final Pattern UNCHOSEN =
            Pattern.compile("(?i)(?:application/x-www-form-urlencoded|text/plain)?\\s*(;.*)?");

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return request.getMethod().equals("GET");
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Matcher type = UNCHOSEN.matcher(Objects.requireNonNullElse(request.getContentType(), ""));
        chain.doFilter(
                type.matches()
                        ? new Retyped(
                                request,
                                MediaType.APPLICATION_JSON_VALUE + Objects.requireNonNullElse(type.group(1), ""))
                        : request,
                response);
    }

    private static final class Retyped extends HttpServletRequestWrapper {
        private final String type;

        Retyped(HttpServletRequest request, String type) {
            super(request);
            this.type = type;
        }

        @Override
        public String getContentType() {
            return type;
        }

        @Override
        public @Nullable String getHeader(String name) {
            return name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE) ? type : super.getHeader(name);
        }

        @Override
        public Enumeration<String> getHeaders(String name) {
            return name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE)
                    ? Collections.enumeration(List.of(type))
                    : super.getHeaders(name);
        }
    }
}
