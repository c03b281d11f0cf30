package io.highwater.broker.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class FieldsTest {
    @Test
    void whatIsWrittenIsReadBack() {
        List<Long> numbers = List.of(0L, -1L, 63L, 64L, -65L, 1L << 35, Long.MAX_VALUE, Long.MIN_VALUE);
        UUID id = new UUID(-2, 3);
        String text = "grüße 🌊".repeat(100);
        FieldWriter out = new FieldWriter();
        out.list(numbers, out::number).id(id).text(text).text(null).flag(true).bytes(new byte[0]);

        FieldReader in = new FieldReader(out.toBytes());

        assertThat(in.list(in::number)).isEqualTo(numbers);
        assertThat(in.id()).isEqualTo(id);
        assertThat(in.text()).isEqualTo(text);
        assertThat(in.textOrNull()).isNull();
        assertThat(in.flag()).isTrue();
        assertThat(in.bytes()).isEmpty();
    }
}
