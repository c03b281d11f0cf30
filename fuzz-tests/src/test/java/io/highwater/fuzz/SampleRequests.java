package io.highwater.fuzz;

import io.highwater.broker.wire.api.KafkaTerms;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.Struct;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request of any API and version from its schema, with a value that fits the {@link Layout} for each field that
 * is known by name, and one element in each list.
 */
final class SampleRequests {
    /** A value that stands for null. */
    static final Object NULL = new Object();

    private static final String CLIENT_ID = "c";
    private static final Map<String, Object> USUAL = new HashMap<>();

    static {
        usually("plain", "name", "topic", "topic_name", "topic_names", "resource_name", "subscribed_topic_names");
        usually(Layout.LOCAL_NAME, "group_id", "group_ids", "groups", "groups_names", "key", "coordinator_keys");
        usually(Layout.LOCAL_NAME, "transactional_id", "transactional_ids");
        usually(CLIENT_ID + "-" + new UUID(0, 0), "member_id");
        usually(KafkaTerms.id(Layout.PLAIN.topicId()), "topic_id");
        usually(LoneBroker.FIRST_PRODUCER_ID, "producer_id");
        usually(NULL, "group_instance_id", "instance_id", "subscribed_topic_regex", "server_assignor", "cursor");
        usually("consumer", "protocol_type");
        usually("range", "protocols.name", "protocol_name");
        usually(ConsumerProtocol.serializeSubscription(new Subscription(List.of("plain"))), "metadata");
        usually("retention.ms", "configs.name", "configuration_keys");
        usually("60000", "value");
        usually(2, "resource_type", "resource_types");
        usually(1, "generation_id", "generation_id_or_member_epoch", "current_leader_epoch", "min_bytes");
        usually(1, "num_partitions", "replication_factor", "replicas", "broker_ids", "endpoint_type");
        usually(-1, "acks", "replica_id", "session_epoch", "duration_filter", "retention_time_ms");
        usually(2_000, "timeout_ms", "session_timeout_ms", "rebalance_timeout_ms", "transaction_timeout_ms");
        usually(2_000, "max_bytes", "partition_max_bytes", "response_partition_limit");
        usually(List.of(), "forgotten_topics_data", "states_filter", "types_filter", "state_filters");
    }

    private final Map<String, Object> values = new HashMap<>(USUAL);

    private SampleRequests() {}

    private static void usually(Object value, String... fields) {
        List.of(fields).forEach(field -> USUAL.put(field, value));
    }

    /** @param fields names and values by turns. A name may be "list.field", and a value a list. */
    static Step of(ApiKeys api, int version, Object... fields) {
        SampleRequests sample = new SampleRequests();
        sample.values.put("records", SampleBatches.plain());
        for (int i = 0; i < fields.length; i += 2) {
            sample.values.put((String) fields[i], fields[i + 1]);
        }
        RequestHeaderData header = new RequestHeaderData()
                .setRequestApiKey(api.id)
                .setRequestApiVersion((short) version)
                .setClientId(CLIENT_ID);
        Request request = new Request(
                api,
                (short) version,
                MessageUtil.toByteBufferAccessor(header, api.requestHeaderVersion((short) version))
                        .buffer(),
                sample.struct("", api.messageType.requestSchemas()[version]));
        return new Step(RequestTarget.MEND, request.toBytes());
    }

    private Struct struct(String parent, Schema schema) {
        Struct struct = new Struct(schema);
        for (BoundField field : schema.fields()) {
            String name = field.def.name.replace("v3_and_below_", "");
            struct.set(field, value(name, field.def.type, values.getOrDefault(parent + "." + name, values.get(name))));
        }
        return struct;
    }

    private @Nullable Object value(String name, Type type, @Nullable Object given) {
        if (given == NULL && type.isNullable()) {
            return null;
        } else if (type instanceof TaggedFields) {
            return new TreeMap<>();
        } else if (type instanceof Schema schema) {
            return struct(name, schema);
        } else if (type.isArray()) {
            Type element = type.arrayElementType().orElseThrow();
            return given instanceof List<?> list
                    ? list.stream().map(each -> value(name, element, each)).toArray()
                    : new Object[] {value(name, element, given)};
        }
        Number number = given instanceof Number known ? known : 0;
        return switch (type.toString().replaceAll("COMPACT_|NULLABLE_", "")) {
            case "BOOLEAN" -> Boolean.TRUE.equals(given);
            case "INT8" -> number.byteValue();
            case "INT16" -> number.shortValue();
            case "INT32" -> number.intValue();
            case "INT64" -> number.longValue();
            case "UUID" -> given instanceof Uuid id ? id : Uuid.ZERO_UUID;
            case "STRING" -> given instanceof String text ? text : "x";
            case "BYTES" -> given instanceof ByteBuffer bytes ? bytes.duplicate() : ByteBuffer.allocate(2);
            default -> given;
        };
    }
}
