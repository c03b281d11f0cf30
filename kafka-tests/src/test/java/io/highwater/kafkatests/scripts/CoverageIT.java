package io.highwater.kafkatests.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Difference;
import io.highwater.kafkatests.differential.Script;
import io.highwater.systemtests.support.Manual;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

class CoverageIT {

    @Script({})
    void everyAdvertisedApiHasAScript(Both both) {
        List<ApiKeys> scripted = ReflectionSupport.streamAllClassesInPackage(
                        getClass().getPackageName(), type -> true, name -> name.endsWith("IT"))
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .flatMap(method -> AnnotationSupport.findAnnotation(method, Script.class).stream())
                .flatMap(script -> Stream.of(script.value()))
                .distinct()
                .toList();

        assertThat(scripted).containsExactlyInAnyOrderElementsOf(both.advertised());
    }

    @Test
    void theManualListsEveryDifferenceThatScriptsAllow() {
        List<String> listed = Manual.page("kafka-protocol.md").table("Differences from Kafka").stream()
                .map(row -> row.get(0))
                .toList();

        assertThat(Stream.of(Difference.values()).map(Difference::row)).isSubsetOf(listed);
    }
}
