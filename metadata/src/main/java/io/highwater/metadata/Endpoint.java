package io.highwater.metadata;

/** A host and port. The host stays a name and is resolved at every connect, because peers move. */
public record Endpoint(String host, int port) {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
