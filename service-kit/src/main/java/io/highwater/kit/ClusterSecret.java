package io.highwater.kit;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** What services show each other to prove that they belong to the cluster. */
public final class ClusterSecret {
    private final String authorization;

    public ClusterSecret(String secret) {
        this.authorization = "Bearer " + secret;
    }

    /** The value of the Authorization header. */
    public String authorization() {
        return authorization;
    }

    /** Takes the same time however much of the header is right. */
    public boolean accepts(@Nullable CharSequence header) {
        return header != null
                && MessageDigest.isEqual(
                        header.toString().getBytes(StandardCharsets.UTF_8),
                        authorization.getBytes(StandardCharsets.UTF_8));
    }
}
