package io.highwater.metadata.status;

/** What clients have written to a broker and read from it since its process started, as of a time on its clock. */
public record Traffic(long timeMillis, long bytesIn, long bytesOut, long recordsIn, long recordsOut) {}
