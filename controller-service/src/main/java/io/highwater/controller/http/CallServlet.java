package io.highwater.controller.http;

import io.highwater.kit.InternalJson;
import io.highwater.kit.Problems;
import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.ServletRequestBindingException;
import org.springframework.web.context.request.async.AsyncWebRequest;
import org.springframework.web.context.request.async.StandardServletAsyncWebRequest;
import tools.jackson.core.JacksonException;

/** Answers one kind of call with JSON or a problem, and gives its thread back while it waits. */
final class CallServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final String ANSWER = CallServlet.class.getName();

    interface Call {
        CompletableFuture<?> start(HttpServletRequest request) throws IOException, ServletRequestBindingException;
    }

    private final HttpMethod method;
    private final transient Call call;

    CallServlet(HttpMethod method, Call call) {
        this.method = method;
        this.call = call;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getAttribute(ANSWER) instanceof CompletableFuture<?> awaited) {
            write(awaited, response);
        } else if (method.matches(request.getMethod())) {
            await(start(request), request, response);
        } else {
            response.setHeader(HttpHeaders.ALLOW, method.name());
            Problems.write(response, HttpStatus.METHOD_NOT_ALLOWED, "This takes only " + method + ".");
        }
    }

    private CompletableFuture<?> start(HttpServletRequest request) throws IOException {
        try {
            return call.start(request);
        } catch (Refusal refusal) {
            return CompletableFuture.failedFuture(refusal);
        } catch (JacksonException | ServletRequestBindingException e) {
            return CompletableFuture.failedFuture(
                    new Refusal(ErrorCode.INVALID_REQUEST, "The call cannot be read: " + e.getMessage()));
        }
    }

    private static void await(CompletableFuture<?> answer, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (answer.isDone()) {
            write(answer, response);
            return;
        }
        request.setAttribute(ANSWER, answer);
        AsyncWebRequest waiting = new StandardServletAsyncWebRequest(request, response);
        // A caller that has its answer from another controller hangs up, and needs no error page.
        waiting.addErrorHandler(gone -> request.getAsyncContext().complete());
        waiting.startAsync();
        answer.whenComplete((value, failure) -> waiting.dispatch());
    }

    private static void write(CompletableFuture<?> answer, HttpServletResponse response) throws IOException {
        try {
            byte[] json = InternalJson.MAPPER.writeValueAsBytes(answer.join());
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.getOutputStream().write(json);
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof Refusal refusal)) {
                throw e;
            }
            Problems.write(response, refusal);
        }
    }
}
