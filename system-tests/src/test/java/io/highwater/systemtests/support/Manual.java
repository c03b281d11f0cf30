package io.highwater.systemtests.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.testkit.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page under {@code docs/}, for tests that hold the product to it. */
public record Manual(String text) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```\\w*\n(.*?)^ *```$");

    public static Manual page(String file) {
        try {
            return new Manual(
                    Files.readString(Installation.find().home().resolve("docs").resolve(file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The cells of each row in the first table under a heading. */
    public List<List<String>> table(String heading) {
        return section(heading)
                .lines()
                .dropWhile(line -> !line.startsWith("|---"))
                .skip(1)
                .takeWhile(line -> line.startsWith("|"))
                .map(row -> Stream.of(row.substring(1).split("\\|"))
                        .map(String::strip)
                        .toList())
                .toList();
    }

    /** The code blocks under a heading. */
    public List<String> blocks(String heading) {
        return BLOCK.matcher(section(heading))
                .results()
                .map(block -> block.group(1).stripIndent())
                .toList();
    }

    private String section(String heading) {
        Matcher section = Pattern.compile("(?ms)^##+ " + Pattern.quote(heading) + "$(.*?)(?=^##+ |\\z)")
                .matcher(text);
        assertThat(section.find()).as("the page has a section %s", heading).isTrue();
        return section.group(1);
    }
}
