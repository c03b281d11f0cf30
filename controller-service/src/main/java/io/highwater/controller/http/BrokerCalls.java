package io.highwater.controller.http;

import io.highwater.controller.active.ChangeFeed;
import io.highwater.controller.active.DecisionLoop;
import io.highwater.kit.InternalJson;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import io.micrometer.observation.ObservationPredicate;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.observation.ServerRequestObservationContext;
import org.springframework.web.bind.ServletRequestBindingException;
import org.springframework.web.bind.ServletRequestUtils;

/**
 * The calls that every broker makes several times a second. They bypass Spring MVC and its timers, which would take most of
 * an idle controller's time.
 */
@Configuration(proxyBeanMethods = false)
class BrokerCalls {
    private static final String COMMANDS = "/internal/v1/commands";
    private static final String CHANGES = "/internal/v1/changes";

    /** Below the server's own time limit for a request. */
    private static final long MAX_WAIT_MILLIS = 20_000;

    @Bean
    ServletRegistrationBean<CallServlet> commandCalls(DecisionLoop decisions) {
        return serve(HttpMethod.POST, COMMANDS, request -> {
            Command<?> command = InternalJson.MAPPER.readValue(request.getInputStream(), Command.class);
            RequiredFields.check(command);
            return decisions.submit(command);
        });
    }

    @Bean
    ServletRegistrationBean<CallServlet> changeCalls(ChangeFeed feed) {
        return serve(
                HttpMethod.GET,
                CHANGES,
                request -> feed.poll(
                        number(request, "after"),
                        Duration.ofMillis(Math.min(number(request, "waitMs"), MAX_WAIT_MILLIS))));
    }

    @Bean
    ObservationPredicate untimedCalls() {
        Set<String> paths = Set.of(COMMANDS, CHANGES);
        return (name, context) -> !(context instanceof ServerRequestObservationContext http
                && http.getCarrier() != null
                && paths.contains(http.getCarrier().getRequestURI()));
    }

    private static ServletRegistrationBean<CallServlet> serve(HttpMethod method, String path, CallServlet.Call call) {
        var registration = new ServletRegistrationBean<>(new CallServlet(method, call), path);
        registration.setName(path);
        return registration;
    }

    private static long number(HttpServletRequest request, String name) throws ServletRequestBindingException {
        long number = Objects.requireNonNullElse(ServletRequestUtils.getLongParameter(request, name), 0L);
        if (number < 0) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, name + " must not be negative.");
        }
        return number;
    }
}
