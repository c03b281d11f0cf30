package io.highwater.admin.http;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.GenericConverter;

/** Reads a query parameter that is one of a few words, in any case. */
final class Choices implements GenericConverter {
    /** The words that a parameter of this type takes; none if it is not a choice. */
    static List<?> of(@Nullable Class<?> type) {
        if (type == Boolean.class || type == boolean.class) {
            return List.of(true, false);
        }
        return type != null && type.isEnum() ? List.of(type.getEnumConstants()) : List.of();
    }

    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(new ConvertiblePair(String.class, Enum.class));
    }

    @Override
    public @Nullable Object convert(@Nullable Object word, TypeDescriptor source, TypeDescriptor target) {
        if (word == null || word.equals("")) {
            return null;
        }
        return of(target.getType()).stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(word.toString()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Not one of the choices"));
    }
}
