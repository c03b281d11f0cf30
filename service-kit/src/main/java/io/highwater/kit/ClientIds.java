package io.highwater.kit;

/** The Kafka client ids of Highwater's own clients. */
public final class ClientIds {
    /**
     * Brokers create no topic for a client whose id starts with this. The stock producer always asks them to, and
     * would bring back a deleted topic that it once wrote to.
     */
    public static final String ADMIN_API = "highwater-admin-api";

    private ClientIds() {}
}
