package io.highwater.benchmarks.report;

import static io.highwater.benchmarks.report.TableTest.result;
import static io.highwater.benchmarks.report.TableTest.rounds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class ReportTest {
    @TempDir
    Path directory;

    @Test
    void aLaterRunReplacesItsOwnRowsAndKeepsTheOthers() throws IOException {
        new Report(directory).add(speed("produce-large", 900, 300));
        new Report(directory).add(speed("produce-defaults", 500, 200));
        new Report(directory).add(speed("produce-large", 450, 300));

        assertThat(directory.resolve("targets.md"))
                .content()
                .contains(
                        "`produce-large` | MB/s | 450 (450-450) | 300 (300-300) |  |  | 1.5x | at least 2x | **missed**")
                .contains("`produce-defaults` | MB/s | 500 (500-500) | 200 (200-200) |  |  | 2.5x | at least 2x | met")
                .contains("| at most 0.5x | not measured |")
                .contains("`bin/benchmark --warm-up 9 produce-large produce-defaults`. A machine.")
                .doesNotContain("900");
        assertThat(directory.resolve("matrix.md")).content().doesNotContain("MB/s");
    }

    @Test
    void anotherSetUpIsARowOfItsOwnWithNoTarget() throws IOException {
        Report report = new Report(directory);
        report.add(speed("produce-large", 900, 300));
        List<Comparison> figures = speed("produce-large", 100, 200).figures();
        report.add(new Result("produce-large", "TLS", "--tls", "Another machine.", List.of("Cold."), 5, figures));

        assertThat(directory.resolve("targets.md")).content().contains("| 3x |").doesNotContain("TLS");
        assertThat(directory.resolve("matrix.md"))
                .content()
                .contains("| `produce-large (TLS)` | 5 | MB/s | 100 (100-100) | 200 (200-200) |  |  | 0.5x | **yes** |")
                .contains("`bin/benchmark --tls produce-large`. Another machine.")
                .contains("`produce-large (TLS)`: Cold.");
    }

    @Test
    void slowerMeansLongerForATime() {
        assertThat(slower(1, 2)).isEqualTo("no");
        assertThat(slower(2, 2)).isEqualTo("no");
        assertThat(slower(2.5, 2)).isEqualTo("**yes**, within the spread");
        assertThat(slower(9, 2)).isEqualTo("**yes**");
    }

    @Test
    void barsGrowFromOneInTheDirectionThatIsBetter() throws Exception {
        Report report = new Report(directory);
        report.add(speed("a < b & c", 100, 200));
        report.add(result("quick", rounds(Metric.ACK_P99, 1), rounds(Metric.ACK_P99, 4)));
        report.add(result("none lost", rounds(Metric.LOST_RECORDS, 0), rounds(Metric.LOST_RECORDS, 4)));

        NodeList boxes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(directory.resolve("matrix.svg").toFile())
                .getElementsByTagName("rect");
        Element half = (Element) boxes.item(1);
        Element fourfold = (Element) boxes.item(2);
        assertThat(half.getAttribute("class")).isEqualTo("bad");
        assertThat(fourfold.getAttribute("class")).isEqualTo("good");
        assertThat(number(fourfold, "x")).isEqualTo(number(half, "x") + number(half, "width"));
        assertThat(number(fourfold, "width")).isEqualTo(2 * number(half, "width"));
    }

    @Test
    void figuresThatCannotBeReadAreNotOverwritten() throws IOException {
        Path data = Files.writeString(directory.resolve("figures.json"), "[{\"workload\":\"x\"}]");

        assertThatThrownBy(() -> new Report(directory)).hasMessageContaining("Repair or delete");
        assertThat(data).hasContent("[{\"workload\":\"x\"}]");
    }

    private static double number(Element element, String attribute) {
        return Double.parseDouble(element.getAttribute(attribute));
    }

    private static String slower(double ours, double theirs) {
        Result result = result("any", rounds(Metric.ACK_P99, ours), rounds(Metric.ACK_P99, 0, theirs, theirs + 1));
        return MatrixPage.slower(result.figures().get(0));
    }

    private static Result speed(String workload, double ours, double theirs) {
        return result(workload, rounds(Metric.THROUGHPUT, ours), rounds(Metric.THROUGHPUT, theirs));
    }
}
