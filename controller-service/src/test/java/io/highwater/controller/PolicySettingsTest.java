package io.highwater.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.ClusterPolicy;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PolicySettingsTest {
    private static ClusterPolicy policy(Map<String, String> given) {
        return new Binder(new MapConfigurationPropertySource(given))
                .bindOrCreate("highwater", PolicySettings.class)
                .policy();
    }

    @Test
    void withoutSettingsItIsThePolicyOfAnEmptyImage() {
        assertThat(policy(Map.of())).isEqualTo(ClusterImage.EMPTY.policy());
    }

    @Test
    void topicDefaultsHaveKafkasNames() {
        assertThat(policy(Map.of("highwater.topic-defaults.cleanup.policy", "Compact, delete"))
                        .topicDefaults())
                .isEqualTo(Map.of("cleanup.policy", "compact,delete"));
    }

    @Test
    void topicDefaultsCanComeFromTheEnvironment() {
        var environment = new SystemEnvironmentPropertySource(
                "systemEnvironment", Map.of("HIGHWATER_TOPICDEFAULTS_RETENTION_MS", "5"));
        assertThat(new Binder(ConfigurationPropertySources.from(environment))
                        .bindOrCreate("highwater", PolicySettings.class)
                        .topicDefaults())
                .isEqualTo(Map.of("retention.ms", "5"));
    }

    @ParameterizedTest
    @CsvSource({
        "topic-defaults.retention.ms, 7d, retention.ms",
        "topic-defaults.log.retention.hours, 1, log.retention.hours",
        "min-replication-factor, 4, default-replication-factor",
        "default-partitions, 0, default-partitions"
    })
    void aWrongSettingIsRefusedByName(String key, String value, String named) {
        assertThatThrownBy(() -> policy(Map.of("highwater." + key, value)))
                .rootCause()
                .hasMessageContainingAll("highwater.", named);
    }
}
