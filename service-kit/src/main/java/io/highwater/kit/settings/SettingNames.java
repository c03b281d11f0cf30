package io.highwater.kit.settings;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.io.ClassPathResource;

/**
 * The names of all three services' settings. One file or environment often serves all three, so a service cannot go by
 * the settings that it binds itself.
 */
public final class SettingNames {
    private static final String ANY = "NAME";
    private static final String LIST = "[]";

    private final List<String> names = lines("setting-names.txt");

    /** {@code NAME} stands for a map's key, and a list ends in {@code []}. */
    public List<String> all() {
        return names;
    }

    /**
     * Whether Spring would find some setting in a source of one entry. Asking it leaves the rules of spelling to it.
     *
     * @param given that entry's name, which supplies map keys and list indexes
     */
    boolean include(ConfigurationPropertySource entry, ConfigurationPropertyName given) {
        return names.stream()
                .flatMap(name -> filledIn(name, given))
                .anyMatch(name -> entry.getConfigurationProperty(name) != null);
    }

    private static Stream<ConfigurationPropertyName> filledIn(String name, ConfigurationPropertyName given) {
        if (name.endsWith(LIST)) {
            ConfigurationPropertyName list = ConfigurationPropertyName.of(name.replace(LIST, ""));
            return given.isNumericIndex(given.getNumberOfElements() - 1)
                    ? Stream.of(list.append("[" + given.getLastElement(Form.UNIFORM) + "]"))
                    : Stream.of(list);
        }
        int key = name.indexOf("." + ANY);
        if (key < 0) {
            return Stream.of(ConfigurationPropertyName.of(name));
        }
        ConfigurationPropertyName map = ConfigurationPropertyName.of(name.substring(0, key));
        if (!map.isAncestorOf(given)) {
            return Stream.of();
        }
        // The keys of a map of plain values may have dots, and its owner checks them.
        return Stream.of(
                name.endsWith(ANY)
                        ? given
                        : given.chop(map.getNumberOfElements() + 1).append(name.substring(key + ANY.length() + 2)));
    }

    /** Whether this is a heading, such as {@code highwater.kafka}. */
    boolean lieUnder(ConfigurationPropertyName given) {
        return names.stream().anyMatch(name -> given.isAncestorOf(ConfigurationPropertyName.adapt(name, '.')));
    }

    /** The name that has the most pairs of letters in common with this text, and the fewest others. */
    String nearest(String text) {
        List<String> given = pairs(text);
        Comparator<String> likeness = Comparator.comparingLong(name -> {
            List<String> own = pairs(name);
            return 3 * own.stream().filter(given::contains).count() - own.size();
        });
        return names.stream().max(likeness).orElseThrow().replace(LIST, "");
    }

    private static List<String> pairs(String name) {
        String letters = name.replace(ANY, "").toLowerCase(Locale.ROOT).replaceAll("^highwater|[^a-z]", "");
        return Stream.iterate(2, end -> end <= letters.length(), end -> end + 1)
                .map(end -> letters.substring(end - 2, end))
                .distinct()
                .toList();
    }

    static List<String> lines(String resource) {
        try {
            return new ClassPathResource("io/highwater/kit/" + resource, SettingNames.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
