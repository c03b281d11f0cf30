package io.highwater.storage;

/** The broker that a data directory belongs to. */
public record StoreOwner(String clusterId, int brokerId) {
    @Override
    public String toString() {
        return "broker " + brokerId + " of cluster " + clusterId;
    }
}
