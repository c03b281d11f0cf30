package io.highwater.admin.records;

import org.jspecify.annotations.Nullable;

/** The encoding of each part of a record. */
record Encodings(Encoding keys, Encoding values, Encoding headers) {
    /**
     * JSON is for values alone, unless asked for keys too: the key "k" stored with its quotes would go to another
     * partition than the same key from a Kafka client.
     */
    static Encodings named(String encoding, @Nullable String keyEncoding) {
        Encoding values = Encoding.named("encoding", encoding);
        Encoding others = values == Encoding.JSON ? Encoding.TEXT : values;
        return new Encodings(keyEncoding == null ? others : Encoding.named("keyEncoding", keyEncoding), values, others);
    }
}
