package io.highwater.admin.http;

import io.highwater.kit.Problems;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;

/** Reports as problem details, in place of Tomcat's HTML, the errors that never reach Spring MVC. */
final class ProblemValve extends ErrorReportValve {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemValve.class);

    @Override
    protected void report(Request request, Response response, @Nullable Throwable cause) {
        HttpStatus status = HttpStatus.resolve(response.getStatus());
        if (status == null || !status.isError() || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        try {
            response.resetBuffer(true);
            Problems.write(
                    response,
                    status,
                    status.is4xxClientError()
                            ? "The request's method, URL or headers cannot be accepted. Check them, and percent-encode"
                                    + " special characters in the URL."
                            : "The admin API could not handle the request. Its log has the cause.");
        } catch (IOException e) {
            LOG.debug("The client left before its error was sent", e);
        }
    }
}
