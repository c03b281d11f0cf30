package io.highwater.admin.http;

import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The limits of the REST API.
 *
 * @param bodyMemory for the bodies and pages of all requests in progress together
 * @param listMemory for the answers in progress that have a row for each partition
 * @param maxRecords per request or page
 * @param maxPageSize the stored size at which a page of records ends; its first record may be larger
 * @param commandTimeout for the controller to answer
 * @param readTimeout for a partition's leader to answer a read
 * @param writeTimeout for a record to be acknowledged
 */
@ConfigurationProperties("highwater.rest")
public record RestLimits(
        @DefaultValue("16MB") DataSize maxBodySize,
        @DefaultValue("32MB") DataSize bodyMemory,
        @DefaultValue("32MB") DataSize listMemory,
        @DefaultValue("200") int maxJsonDepth,
        @DefaultValue("2000000") int maxJsonTokens,
        @DefaultValue("10000") int maxRecords,
        @DefaultValue("4MB") DataSize maxPageSize,
        @DefaultValue("60s") Duration maxWait,
        @DefaultValue("1200") int maxLongPolls,
        @DefaultValue("5s") Duration commandTimeout,
        @DefaultValue("5s") Duration readTimeout,
        @DefaultValue("15s") Duration writeTimeout) {

    public RestLimits {
        Map.ofEntries(
                        Map.entry("body-memory", bodyMemory.toBytes()),
                        Map.entry("list-memory", listMemory.toBytes()),
                        Map.entry("max-long-polls", (long) maxLongPolls),
                        Map.entry("max-body-size", maxBodySize.toBytes()),
                        Map.entry("max-json-depth", (long) maxJsonDepth),
                        Map.entry("max-json-tokens", (long) maxJsonTokens),
                        Map.entry("max-records", (long) maxRecords),
                        Map.entry("max-page-size", maxPageSize.toBytes()),
                        Map.entry("max-wait", maxWait.toMillis()),
                        Map.entry("command-timeout", commandTimeout.toMillis()),
                        Map.entry("read-timeout", readTimeout.toMillis()),
                        Map.entry("write-timeout", writeTimeout.toMillis()))
                .forEach((name, value) -> {
                    if (value < 1 || value > Integer.MAX_VALUE / 2) {
                        throw new IllegalArgumentException("highwater.rest." + name + " must be from 1 to "
                                + Integer.MAX_VALUE / 2 + " (bytes, milliseconds or items), but is " + value + ".");
                    }
                });
        if (bodyMemory.compareTo(maxBodySize) < 0) {
            throw new IllegalArgumentException("Raise highwater.rest.body-memory to at least max-body-size.");
        }
    }
}
