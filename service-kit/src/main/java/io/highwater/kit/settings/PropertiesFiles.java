package io.highwater.kit.settings;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.origin.OriginTrackedValue;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.util.FileCopyUtils;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Decodes a {@code .properties} file with the reader that YAML files get. Spring's own loader assumes ISO 8859-1, and
 * so would quietly put the data of {@code data-dir=/données} in another directory.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class PropertiesFiles implements PropertySourceLoader {
    @Override
    public String[] getFileExtensions() {
        return new String[] {"properties"};
    }

    @Override
    public List<PropertySource<?>> load(String name, Resource file) throws IOException {
        Resource decoded = new ByteArrayResource(text(file).getBytes(StandardCharsets.UTF_8)) {
            @Override
            public String getDescription() {
                return file.getDescription();
            }
        };
        return load(name, decoded, StandardCharsets.UTF_8);
    }

    /** @param encoding null unless an import names one */
    @Override
    public List<PropertySource<?>> load(String name, Resource file, @Nullable Charset encoding) throws IOException {
        return encoding == null
                ? load(name, file)
                : new PropertiesPropertySourceLoader()
                        .load(name, file, encoding).stream()
                                .<PropertySource<?>>map(PropertiesFiles::withoutTrailingSpaces)
                                .toList();
    }

    /** For a command that reads such a file without Spring. */
    public static String text(Resource file) throws IOException {
        try {
            return FileCopyUtils.copyToString(new UnicodeReader(file.getInputStream()));
        } catch (CharacterCodingException e) {
            throw new BadSettings("The " + file.getDescription() + " is not Unicode text.", "Save it as UTF-8.");
        }
    }

    /** Nobody sees a space at the end of a line, and it would become part of a path, a host or the secret. */
    private static PropertySource<?> withoutTrailingSpaces(PropertySource<?> document) {
        Map<String, Object> values = new LinkedHashMap<>(((OriginTrackedMapPropertySource) document).getSource());
        values.replaceAll((key, value) -> key.startsWith("highwater.") && value instanceof OriginTrackedValue tracked
                ? OriginTrackedValue.of(String.valueOf(tracked).stripTrailing(), tracked.getOrigin())
                : value);
        return new OriginTrackedMapPropertySource(document.getName(), values, true);
    }
}
