package io.highwater.kit.controller;

import io.highwater.kit.ClusterSecret;
import io.highwater.kit.NodeAddress;
import java.util.List;

/** Makes clients that share no connection or thread, so that heartbeats never queue behind anything else. */
public final class ControllerClients {
    private final List<NodeAddress> controllers;
    private final ClusterSecret secret;

    public ControllerClients(List<NodeAddress> controllers, ClusterSecret secret) {
        this.controllers = List.copyOf(controllers);
        this.secret = secret;
    }

    /** The caller closes it. */
    public ControllerClient create() {
        return new Http2ControllerClient(controllers, secret);
    }
}
