package io.highwater.systemtests.documentation;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kit.settings.SettingNames;
import io.highwater.systemtests.support.Manual;
import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/** Holds the manual's tables of settings, and the names that services accept, against the records that bind them. */
class SettingsReferenceTest {
    private static final Pattern LINKED_PAGE = Pattern.compile("]\\(([a-z-]+\\.md)");
    private static final Pattern HEADER = Pattern.compile("\\| Setting(?:, under `(.+?)`)? \\| (.+?) \\|.*");
    private static final Pattern ROW = Pattern.compile("\\| `(.+?)` \\| (.+?) \\|.*");
    private static final Pattern LITERAL = Pattern.compile("`[^`]*`|[\\d,]+\\w*");

    /** @param defaultText empty if there is none, or the code works it out */
    private record Setting(String listedName, String defaultText) {
        String name() {
            return listedName.replace("[]", "");
        }
    }

    private record Row(String name, String column, String cell) {}

    private static final List<Setting> CODE = settingsInCode();

    @Test
    void servicesAcceptExactlyTheNamesThatOneOfThemBinds() {
        assertThat(new SettingNames().all())
                .as("service-kit's setting-names.txt")
                .containsExactlyInAnyOrderElementsOf(
                        CODE.stream().map(Setting::listedName).distinct().toList());
    }

    @Test
    void eachSettingHasARowAndNoDefaultStandsTwice() {
        assertThat(rows())
                .as("the tables headed Setting in docs/settings.md and the pages that it links")
                .extracting(Row::name)
                .hasSameElementsAs(CODE.stream().map(Setting::name).toList());
        assertThat(rows())
                .filteredOn(row -> row.column().equals("Default"))
                .extracting(Row::name)
                .doesNotHaveDuplicates();
    }

    @Test
    void eachRowHasTheDefaultThatTheCodeHas() {
        SoftAssertions all = new SoftAssertions();
        for (Row row : rows()) {
            for (Setting setting :
                    CODE.stream().filter(it -> it.name().equals(row.name())).toList()) {
                if (!setting.defaultText().isEmpty()) {
                    String shown = row.cell().replaceAll("`|,(?=\\d{3})", "");
                    all.assertThat(shown).as(row.name()).isEqualTo(setting.defaultText());
                } else if (row.column().equals("Default")) {
                    all.assertThat(row.cell())
                            .as("%s, which has no fixed default", row.name())
                            .doesNotMatch(LITERAL);
                }
            }
        }
        all.assertAll();
    }

    private static List<Row> rows() {
        Stream<String> linked =
                LINKED_PAGE.matcher(Manual.page("settings.md").text()).results().map(link -> link.group(1));
        List<Row> rows = new ArrayList<>();
        Stream.concat(Stream.of("settings.md"), linked)
                .distinct()
                .flatMap(page -> Stream.of(Manual.page(page).text().split("\n\n")))
                .forEach(block -> rows.addAll(rowsOf(block)));
        return rows;
    }

    private static List<Row> rowsOf(String block) {
        Matcher header = HEADER.matcher(block);
        if (!header.lookingAt()) {
            return List.of();
        }
        String prefix = header.group(1) == null ? "" : header.group(1);
        return block.lines()
                .map(ROW::matcher)
                .filter(Matcher::matches)
                .map(row -> new Row(prefix + row.group(1), header.group(2), row.group(2)))
                .filter(row -> row.name().startsWith("highwater."))
                .toList();
    }

    private static List<Setting> settingsInCode() {
        // It is read before anything is bound.
        List<Setting> settings = new ArrayList<>(List.of(new Setting("highwater.credentials-file", "")));
        var scanner = new ClassPathScanningCandidateComponentProvider(false);
        scanner.addIncludeFilter(new AnnotationTypeFilter(ConfigurationProperties.class));
        scanner.findCandidateComponents("io.highwater").forEach(found -> {
            Class<?> type = ClassUtils.resolveClassName(found.getBeanClassName(), null);
            addComponents(type.getAnnotation(ConfigurationProperties.class).value(), type, settings);
        });
        return settings;
    }

    private static void addComponents(String prefix, Class<?> record, List<Setting> settings) {
        for (Parameter component : canonicalConstructor(record).getParameters()) {
            String name = prefix + "."
                    + component.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
            Class<?> type = component.getType();
            if (type == Map.class) {
                name += ".NAME";
                type = (Class<?>) ((ParameterizedType) component.getParameterizedType()).getActualTypeArguments()[1];
            }
            DefaultValue given = component.getAnnotation(DefaultValue.class);
            if (type.isRecord()) {
                addComponents(name, type, settings);
            } else {
                settings.add(new Setting(
                        type == List.class ? name + "[]" : name, given == null ? "" : String.join(",", given.value())));
            }
        }
    }

    private static Constructor<?> canonicalConstructor(Class<?> record) {
        try {
            return record.getDeclaredConstructor(Stream.of(record.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new AssertionError(e);
        }
    }
}
