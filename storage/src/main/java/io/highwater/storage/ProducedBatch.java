package io.highwater.storage;

import java.nio.ByteBuffer;

/**
 * A producer's batch that has passed validation, and has its timestamps settled. It is a view of the request's memory,
 * which must stay valid until the batch has been appended.
 */
public record ProducedBatch(ByteBuffer bytes) {}
