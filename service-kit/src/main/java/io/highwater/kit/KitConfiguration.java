package io.highwater.kit;

import io.highwater.kit.security.SecuritySettings;
import io.highwater.kit.tls.TlsSettings;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;

@AutoConfiguration
@EnableConfigurationProperties({ClusterSettings.class, HostSettings.class, SecuritySettings.class})
@Import({RefusalAdvice.class, SpareWebThreads.class})
class KitConfiguration {
    @Bean
    ClusterSecret clusterSecret(ClusterSettings settings) {
        return new ClusterSecret(settings.clusterSecret());
    }

    @Bean
    FilterRegistrationBean<InternalAuthentication> internalAuthentication(ClusterSecret secret) {
        var registration = new FilterRegistrationBean<>(new InternalAuthentication(secret));
        registration.addUrlPatterns("/internal/*");
        return registration;
    }

    @Bean
    FilterRegistrationBean<PeersOnly> peersOnly(TlsSettings settings) {
        var registration = new FilterRegistrationBean<>(new PeersOnly());
        registration.addUrlPatterns("/internal/*");
        registration.setEnabled(!settings.internalBundle().isEmpty());
        return registration;
    }

    @Bean
    FilterRegistrationBean<OwnOriginOnly> ownOriginOnly(
            HostSettings hosts, ClusterSettings cluster, ClusterSecret secret) {
        var registration = new FilterRegistrationBean<>(new OwnOriginOnly(hosts, cluster, secret));
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return registration;
    }

    @Bean
    ApplicationRunner jsonRehearsal() {
        return arguments -> JsonRehearsal.run();
    }
}
