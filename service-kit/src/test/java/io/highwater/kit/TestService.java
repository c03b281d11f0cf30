package io.highwater.kit;

import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** A service made of the kit and a few given beans, on a free loopback port. */
public final class TestService implements AutoCloseable {
    public static final String SECRET = "open-sesame";

    @EnableAutoConfiguration
    static class Kit {}

    private final ConfigurableApplicationContext context;

    public TestService(Object... beans) {
        context = builder(beans).run("--highwater.cluster-id=test", "--highwater.cluster-secret=" + SECRET);
    }

    static SpringApplicationBuilder builder(Object... beans) {
        return new SpringApplicationBuilder(Kit.class)
                .properties("server.port=0", "server.http2.enabled=true", "logging.level.root=warn")
                .initializers((GenericApplicationContext context) -> Stream.of(beans)
                        .forEach(bean -> context.getBeanFactory()
                                .registerSingleton(bean.getClass().getName(), bean)));
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    @Override
    public void close() {
        context.close();
    }
}
