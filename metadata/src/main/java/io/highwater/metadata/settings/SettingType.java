package io.highwater.metadata.settings;

/** The type of a setting's value. Each has the name of the type that Kafka's DescribeConfigs reports for it. */
public enum SettingType {
    BOOLEAN,
    STRING,
    INT,
    LONG,
    DOUBLE,
    LIST
}
