package io.highwater.kafkatests.differential;

import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;

/** One end of an API's range of versions. */
enum Edge {
    LOWEST,
    HIGHEST;

    short of(ApiVersion advertised) {
        // Produce is advertised from a version that no longer has a definition.
        short oldest = ApiKeys.forId(advertised.apiKey()).oldestVersion();
        return this == HIGHEST ? advertised.maxVersion() : (short) Math.max(advertised.minVersion(), oldest);
    }
}
