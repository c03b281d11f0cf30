package io.highwater.kit;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings that all services share.
 *
 * @param clusterId from the credentials file
 * @param clusterSecret from the credentials file
 * @param controllers the controllers' HTTP addresses
 * @param bindAddress the address of every listener
 */
@ConfigurationProperties("highwater")
public record ClusterSettings(
        String clusterId,
        String clusterSecret,
        @DefaultValue("1@127.0.0.1:8181") List<NodeAddress> controllers,
        @DefaultValue("127.0.0.1") String bindAddress) {

    public ClusterSettings {
        controllers = List.copyOf(controllers);
        if (controllers.isEmpty()
                || controllers.stream().map(NodeAddress::id).distinct().count() < controllers.size()) {
            throw new IllegalArgumentException("highwater.controllers must name each controller once, as in"
                    + " 1@host:8181,2@host:8182, but is " + controllers + ".");
        }
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return "ClusterSettings[clusterId=" + clusterId + ", controllers=" + controllers + "]";
    }
}
