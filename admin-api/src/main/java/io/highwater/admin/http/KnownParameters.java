package io.highwater.admin.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Refuses a misspelt or repeated query parameter, and any path parameter, which would otherwise be ignored. */
final class KnownParameters implements HandlerInterceptor {
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        // Spring drops what follows it in a segment, so that DELETE /groups/a;b would delete the group a.
        if (request.getRequestURI().contains(";")) {
            throw BadRequest.of("The path has a semicolon. Write one that is part of a name as %3B.");
        }
        if (handler instanceof HandlerMethod method && request.getQueryString() != null) {
            List<String> known = Stream.of(method.getMethod().getParameters())
                    .filter(parameter -> parameter.isAnnotationPresent(RequestParam.class))
                    .map(parameter -> parameter.getName())
                    .toList();
            request.getParameterMap().forEach((name, values) -> {
                if (!known.contains(name)) {
                    throw BadRequest.of("Unknown query parameter " + BadRequest.quote(name) + ". This request takes "
                            + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
                }
                if (values.length > 1) {
                    throw BadRequest.of("The query parameter " + name + " is given more than once. Give it once.");
                }
            });
        }
        return true;
    }
}
