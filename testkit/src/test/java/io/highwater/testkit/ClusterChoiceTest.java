package io.highwater.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;

class ClusterChoiceTest {
    @HighwaterTest(
            brokers = 2,
            settings = {"a=x=y", "b=2"})
    static class Base {}

    static class Derived extends Base {}

    @Retention(RetentionPolicy.RUNTIME)
    @HighwaterTest(
            brokers = 2,
            settings = {"b=2", "a=x=y"})
    @interface Composed {}

    @Composed
    static class Marked {}

    @HighwaterTest(shared = false)
    static class Alone {
        class Inner {}

        static class Apart {}
    }

    static class AlsoAlone extends Alone {}

    @HighwaterTest(settings = "loud")
    static class Wrong {}

    @Test
    void classesThatAskForTheSameClusterShareItHoweverTheyAsk() {
        ClusterChoice expected = new ClusterChoice(
                ClusterOptions.defaults().brokers(2).set("a", "x=y").set("b", "2"), null);

        assertThat(ClusterChoice.of(Base.class)).hasValue(expected);
        assertThat(ClusterChoice.of(Derived.class)).hasValue(expected);
        assertThat(ClusterChoice.of(Marked.class)).hasValue(expected);
    }

    @Test
    void aClusterOfItsOwnServesAClassAndItsInnerClassesOnly() {
        assertThat(ClusterChoice.of(Alone.Inner.class))
                .hasValue(new ClusterChoice(ClusterOptions.defaults(), Alone.class));
        assertThat(ClusterChoice.of(AlsoAlone.class))
                .hasValue(new ClusterChoice(ClusterOptions.defaults(), AlsoAlone.class));
        assertThat(ClusterChoice.of(Alone.Apart.class)).isEmpty();
    }

    @Test
    void aSettingWithoutAValueIsRefused() {
        assertThatThrownBy(() -> ClusterChoice.of(Wrong.class))
                .hasMessageContaining("@HighwaterTest(settings) takes KEY=VALUE");
    }
}
