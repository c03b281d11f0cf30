package io.highwater.admin.http;

import io.highwater.kit.Problems;
import java.util.List;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.TypeMismatchException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import tools.jackson.core.JacksonException;

/** Gives Spring MVC's own errors a detail that names the cause and the remedy. */
@RestControllerAdvice
final class ProblemAdvice extends ResponseEntityExceptionHandler {
    @ExceptionHandler(InvalidParameterException.class)
    ResponseEntity<Object> undecodableQuery() {
        return Problems.response(Problems.of(BadRequest.of(
                "The query cannot be decoded. Write it as name=value&name=value, percent-encoded in UTF-8.")));
    }

    @ExceptionHandler
    ResponseEntity<Object> unexpected(RuntimeException fault) {
        logger.error("A request failed", fault);
        return Problems.response(ProblemDetail.forStatusAndDetail(
                HttpStatus.INTERNAL_SERVER_ERROR, "The admin API failed unexpectedly. Its log has the cause."));
    }

    @Override
    protected @Nullable ResponseEntity<Object> handleExceptionInternal(
            Exception error, @Nullable Object body, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        String detail = detail(error);
        HttpHeaders problemHeaders = HttpHeaders.copyOf(headers);
        problemHeaders.setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        return super.handleExceptionInternal(
                error,
                detail == null ? body : ProblemDetail.forStatusAndDetail(status, detail),
                problemHeaders,
                status,
                request);
    }

    private static @Nullable String detail(Exception error) {
        if (error instanceof HttpMessageNotReadableException) {
            return error.getCause() instanceof JacksonException json
                    ? JsonErrors.describe(json)
                    : "The body is missing or cannot be read. Send a JSON object; /swagger-ui.html has examples.";
        } else if (error instanceof HttpMediaTypeNotSupportedException) {
            return "The body must be JSON. Send it with the header 'Content-Type: application/json'.";
        } else if (error instanceof HttpMediaTypeNotAcceptableException) {
            return "Answers are JSON. Send 'Accept: application/json', or no Accept header.";
        } else if (error instanceof HttpRequestMethodNotSupportedException wrong) {
            return "This path does not take " + wrong.getMethod() + ". Use one of " + wrong.getSupportedHttpMethods()
                    + ".";
        } else if (error instanceof NoResourceFoundException) {
            return "There is nothing at this path. The API is under /api/v1, and /swagger-ui.html lists its paths.";
        } else if (error instanceof TypeMismatchException mismatch) {
            List<?> choices = Choices.of(mismatch.getRequiredType());
            return mismatch.getPropertyName() + " must be "
                    + (choices.isEmpty() ? "a whole number within its range" : "one of " + choices) + ", not "
                    + BadRequest.quote(String.valueOf(mismatch.getValue())) + ".";
        }
        return null;
    }
}
