package io.highwater.kafkatests.scripts;

import static io.highwater.kafkatests.differential.Both.settings;
import static io.highwater.kafkatests.differential.Difference.BROKER_SETTINGS;
import static io.highwater.kafkatests.differential.Difference.DEFAULT_MIN_ISR;
import static io.highwater.kafkatests.differential.Difference.SYNONYMS;
import static io.highwater.kafkatests.scripts.Requests.BROKER_RESOURCE;
import static io.highwater.kafkatests.scripts.Requests.TOPIC_RESOURCE;
import static io.highwater.kafkatests.scripts.Requests.describeConfigs;
import static io.highwater.kafkatests.scripts.Requests.produce;
import static org.apache.kafka.common.protocol.ApiKeys.ALTER_CONFIGS;
import static org.apache.kafka.common.protocol.ApiKeys.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.protocol.ApiKeys.INCREMENTAL_ALTER_CONFIGS;
import static org.apache.kafka.common.protocol.ApiKeys.LIST_CONFIG_RESOURCES;
import static org.apache.kafka.common.protocol.Errors.INVALID_CONFIG;
import static org.apache.kafka.common.protocol.Errors.INVALID_REQUEST;
import static org.apache.kafka.common.protocol.Errors.INVALID_TOPIC_EXCEPTION;
import static org.apache.kafka.common.protocol.Errors.MESSAGE_TOO_LARGE;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_TOPIC_OR_PARTITION;
import static org.apache.kafka.common.protocol.Errors.UNSUPPORTED_VERSION;

import io.highwater.kafkatests.differential.Both;
import io.highwater.kafkatests.differential.Request;
import io.highwater.kafkatests.differential.Script;

class SettingsIT {
    private static final int SET = 0;
    private static final int DELETE = 1;
    private static final int APPEND = 2;
    private static final int SUBTRACT = 3;

    @Script(DESCRIBE_CONFIGS)
    void describesATopic(Both both) {
        String topic = both.topic(1, "retention.ms=60000", "cleanup.policy=compact,delete");
        both.ask(describeConfigs(topic).differing(DEFAULT_MIN_ISR));
        both.ask(describeConfigs(topic, "retention.ms", "no.such.setting").with("includeDocumentation: true"));
        both.ask(describeConfigs(topic, "retention.ms", "cleanup.policy", "retention.bytes")
                .with("includeSynonyms: true")
                .differing(SYNONYMS));
        both.ask(describeConfigs("missing"), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(describeConfigs("no spaces"), INVALID_TOPIC_EXCEPTION);
    }

    @Script(DESCRIBE_CONFIGS)
    void describesABroker(Both both) {
        both.ask(describeBroker("broker-1").differing(BROKER_SETTINGS));
        both.ask(describeBroker(""));
        both.ask(describeBroker("broker-2"), INVALID_REQUEST);
        both.ask(describeBroker("first"), INVALID_REQUEST);
    }

    @Script(ALTER_CONFIGS)
    void replacesAllOfATopicsSettings(Both both) {
        String topic = both.topic(1, "retention.ms=60000");
        both.ask(replace(topic, "segment.ms=70000").with("validateOnly: true"));
        both.ask(replace(topic, "retention.bytes=5", "max.message.bytes=100"));
        both.await(describeConfigs(topic, "retention.ms", "retention.bytes", "segment.ms")
                .until("value", 5));
        both.await(produce(topic, 0, "[" + "x".repeat(100) + "]"), MESSAGE_TOO_LARGE);

        both.ask(replace(topic, "no.such.setting=1"), INVALID_CONFIG);
        both.ask(replace(topic, "retention.ms=soon"), INVALID_CONFIG);
        both.ask(replace(topic, "retention.ms"), INVALID_REQUEST);
        both.ask(replace(topic, "retention.ms=1", "retention.ms=2"), INVALID_REQUEST);
        both.ask(replace("missing", "retention.ms=1"), UNKNOWN_TOPIC_OR_PARTITION);
        both.ask(Request.of(ALTER_CONFIGS, "resources: {resourceType: 99, resourceName: %s}", topic), INVALID_REQUEST);
        both.ask(describeConfigs(topic, "retention.ms", "retention.bytes"));
    }

    @Script(INCREMENTAL_ALTER_CONFIGS)
    void changesSingleSettings(Both both) {
        String topic = both.topic(1, "retention.ms=60000");
        Request describe = describeConfigs(topic, "retention.ms", "retention.bytes", "segment.ms", "cleanup.policy");

        both.ask(change(topic, SET, "segment.ms", "70000").with("validateOnly: true"));
        both.ask(change(topic, SET, "retention.bytes", "5"));
        both.await(describe.until("value", 5));
        both.ask(change(topic, DELETE, "retention.ms", "null"));
        both.ask(change(topic, DELETE, "segment.ms", "null"));
        both.ask(change(topic, APPEND, "cleanup.policy", "compact"));
        both.ask(change(topic, APPEND, "cleanup.policy", "compact"));
        both.await(describe.until("value", "delete,compact"));
        both.ask(change(topic, SUBTRACT, "cleanup.policy", "delete"));
        both.await(describe.until("value", "compact"));
    }

    @Script(INCREMENTAL_ALTER_CONFIGS)
    void refusesBadChanges(Both both) {
        String topic = both.topic(1);
        both.ask(change(topic, SET, "no.such.setting", "1"), INVALID_CONFIG);
        both.ask(change(topic, DELETE, "no.such.setting", "null"));
        both.ask(change(topic, SET, "retention.ms", "soon"), INVALID_CONFIG);
        both.ask(change(topic, SET, "retention.ms", "null"), INVALID_REQUEST);
        both.ask(change(topic, APPEND, "retention.ms", "1"), INVALID_CONFIG);
        both.ask(change(topic, APPEND, "cleanup.policy", "keep"), INVALID_CONFIG);
        both.ask(change("missing", SET, "retention.ms", "1"), UNKNOWN_TOPIC_OR_PARTITION);

        String resource = "{resourceType: %d, resourceName: %s, configs: %%s}".formatted(TOPIC_RESOURCE, topic);
        String once = resource.formatted(settings("retention.ms=1"));
        String twice = resource.formatted(settings("retention.ms=1", "retention.ms=2"));
        both.ask(Request.of(INCREMENTAL_ALTER_CONFIGS, "resources: %s", twice), INVALID_REQUEST);
        both.ask(Request.of(INCREMENTAL_ALTER_CONFIGS, "resources: [%s, %1$s]", once), INVALID_REQUEST);
        both.ask(Request.of(INCREMENTAL_ALTER_CONFIGS, "resources: {resourceType: 99}"), INVALID_REQUEST);
        both.ask(describeConfigs(topic, "retention.ms", "cleanup.policy"));
    }

    @Script(LIST_CONFIG_RESOURCES)
    void listsWhatHasSettings(Both both) {
        String topic = both.topic(1);
        Request list = Request.of(LIST_CONFIG_RESOURCES, "");
        both.ask(list.only("configResources", topic));
        if (both.highest()) {
            both.ask(list.with("resourceTypes: %d", TOPIC_RESOURCE).only("configResources", topic));
            both.ask(list.with("resourceTypes: %d", BROKER_RESOURCE));
            both.ask(list.with("resourceTypes: [16, 32]"));
            both.ask(list.with("resourceTypes: 99"), UNSUPPORTED_VERSION);
        }
    }

    private static Request describeBroker(String name) {
        return Request.of(
                DESCRIBE_CONFIGS,
                "resources: {resourceType: %d, resourceName: '%s', configurationKeys: auto.create.topics.enable}",
                BROKER_RESOURCE,
                name);
    }

    private static Request replace(String topic, String... settings) {
        return Request.of(
                ALTER_CONFIGS,
                "resources: {resourceType: %d, resourceName: %s, configs: %s}",
                TOPIC_RESOURCE,
                topic,
                settings(settings));
    }

    private static Request change(String topic, int operation, String name, String value) {
        return Request.of(
                INCREMENTAL_ALTER_CONFIGS,
                "resources: {resourceType: %d, resourceName: %s, configs: {configOperation: %d, name: %s, value: %s}}",
                TOPIC_RESOURCE,
                topic,
                operation,
                name,
                value);
    }
}
