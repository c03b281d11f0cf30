package io.highwater.benchmarks.offences;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.types.CompactArrayOf;
import org.apache.kafka.common.protocol.types.NullableSchema;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * One array, or one struct's tagged fields, in a version of a request. It builds requests that are empty but for that.
 *
 * @param path the field to enter at each level
 */
record ArraySite(ApiKeys api, short version, List<Integer> path) {
    private static final Map<Type, Integer> FIXED_BYTES = Map.of(
            Type.BOOLEAN,
            1,
            Type.INT8,
            1,
            Type.INT16,
            2,
            Type.UINT16,
            2,
            Type.INT32,
            4,
            Type.INT64,
            8,
            Type.FLOAT64,
            8,
            Type.UUID,
            16,
            Type.STRING,
            2,
            Type.NULLABLE_STRING,
            2);

    static List<ArraySite> allIn(ApiKeys api, short version) {
        List<ArraySite> sites = new ArrayList<>();
        new ArraySite(api, version, List.of()).collect(api.messageType.requestSchemas()[version], sites);
        // If a modest one did not decode, the others would be refused for that and prove nothing.
        for (ArraySite site : sites) {
            ByteBufferAccessor body = new ByteBufferAccessor(ByteBuffer.wrap(site.body(2, 2)));
            api.messageType.newRequest().read(body, version);
            if (body.remaining() > 0) {
                throw new IllegalStateException("Built wrongly: " + site);
            }
        }
        return sites;
    }

    private void collect(Schema struct, List<ArraySite> sites) {
        for (int index = 0; index < struct.numFields(); index++) {
            Type type = struct.get(index).def.type;
            List<Integer> longer = new ArrayList<>(path);
            longer.add(index);
            ArraySite site = new ArraySite(api, version, longer);
            if (type.isArray() || type instanceof TaggedFields) {
                sites.add(site);
            }
            if (type.arrayElementType().orElse(type) instanceof Schema inner) {
                site.collect(inner, sites);
            }
        }
    }

    /** A few bytes that announce that many elements. */
    byte[] declaring(int elements) {
        return Requests.frame(api, version, body(elements, 0));
    }

    /** As many of the smallest elements as fit into about that size, up to the most that the codec reads. */
    byte[] filledTo(int bytes) {
        int elements = Math.min(bytes / (body(2, 2).length - body(1, 1).length), 999_999);
        return Requests.frame(api, version, body(elements, elements));
    }

    private byte[] body(int declared, int present) {
        Body body = new Body(declared, present);
        body.write(api.messageType.requestSchemas()[version], path);
        return body.out.toByteArray();
    }

    private static final class Body {
        private static final int FIRST_UNKNOWN_TAG = 100;

        final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private final int declared;
        private final int present;

        Body(int declared, int present) {
            this.declared = declared;
            this.present = present;
        }

        /** @param rest the way from here to the site; null if it lies elsewhere */
        void write(Type type, @Nullable List<Integer> rest) {
            if (type instanceof Schema struct) {
                if (struct instanceof NullableSchema) {
                    out.write(1);
                }
                for (int index = 0; index < struct.numFields(); index++) {
                    write(
                            struct.get(index).def.type,
                            rest != null && rest.get(0) == index ? rest.subList(1, rest.size()) : null);
                }
            } else if (type instanceof TaggedFields) {
                varint(rest == null ? 0 : declared);
                for (int tag = 0; rest != null && tag < present; tag++) {
                    varint(FIRST_UNKNOWN_TAG + tag);
                    varint(0);
                }
            } else if (type.isArray()) {
                writeArray(type, rest);
            } else if (type.toString().startsWith("COMPACT")) {
                varint(1);
            } else {
                out.writeBytes(new byte[FIXED_BYTES.getOrDefault(type, Integer.BYTES)]);
            }
        }

        private void writeArray(Type array, @Nullable List<Integer> rest) {
            int length = rest == null ? 0 : rest.isEmpty() ? declared : 1;
            if (array instanceof CompactArrayOf) {
                varint(length + 1);
            } else {
                out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
            }
            Type element = array.arrayElementType().orElseThrow();
            if (rest != null && !rest.isEmpty()) {
                write(element, rest);
            } else if (rest != null) {
                Body one = new Body(0, 0);
                one.write(element, null);
                byte[] bytes = one.out.toByteArray();
                for (int left = present; left > 0; left--) {
                    out.writeBytes(bytes);
                }
            }
        }

        private void varint(int value) {
            ByteBuffer bytes = ByteBuffer.allocate(5);
            ByteUtils.writeUnsignedVarint(value, bytes);
            out.write(bytes.array(), 0, bytes.position());
        }
    }
}
