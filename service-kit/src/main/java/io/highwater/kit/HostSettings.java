package io.highwater.kit;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The names under which a service's HTTP port may be called.
 *
 * @param allowedHosts each a name, perhaps with a port; {@code *} stands for any text
 */
@ConfigurationProperties("highwater")
record HostSettings(
        @DefaultValue List<String> allowedHosts,
        @DefaultValue("127.0.0.1") String advertisedHost) {
    private static final Pattern FORM = Pattern.compile("[\\w.*-]+(:\\d{1,5})?");

    HostSettings {
        allowedHosts = allowedHosts.stream()
                .filter(host -> !host.isEmpty())
                .map(host -> host.toLowerCase(Locale.ROOT))
                .toList();
        for (String host : allowedHosts) {
            if (!FORM.matcher(host).matches()) {
                throw new IllegalArgumentException("highwater.allowed-hosts takes names, as in"
                        + " highwater.example.com,*.example.org, without scheme or path, but has '" + host + "'.");
            }
        }
    }
}
