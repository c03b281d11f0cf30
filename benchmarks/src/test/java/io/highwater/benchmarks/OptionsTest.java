package io.highwater.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.benchmarks.report.Target;
import io.highwater.benchmarks.workload.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class OptionsTest {

    @Test
    void tlsIsOnlyForClustersAndWorkloadsOfBothSystems() {
        assertThat(scenarios("--tls", "produce", "failover")).isNotEmpty();
        assertThatThrownBy(() -> scenarios("--tls", "--bootstrap=host:9092")).hasMessageContaining("--client-config");
        assertThatThrownBy(() -> scenarios("--tls", "--only=HIGHWATER", "rest")).hasMessageContaining("both systems");
    }

    @Test
    void runsOnlyTheSpeedWorkloadsUnlessTold() {
        assertThat(scenarios())
                .extracting(Scenario::name)
                .containsExactly(
                        "produce-large",
                        "produce-defaults",
                        "produce-small",
                        "consume-live",
                        "consume-backlog",
                        "consume-disk",
                        "latency-10k",
                        "latency-wide",
                        "latency-1k",
                        "commits-16",
                        "commits-1",
                        "transactions-16",
                        "transactions-1",
                        "first-record-classic",
                        "first-record-consumer",
                        "rebalance-classic",
                        "rebalance-consumer");
    }

    @Test
    void runsNamedWorkloadsOnceEachWithFailoverLast() {
        assertThat(scenarios("leader-frozen", "produce", "produce-large", "--rounds=10", "--duration=3"))
                .allMatch(scenario ->
                        scenario.rounds() == 10 && scenario.duration().toSeconds() == 3)
                .extracting(Scenario::name)
                .containsExactly("produce-large", "produce-defaults", "produce-small", "leader-frozen");
    }

    @Test
    void wideWorkloadsRunBeforeAnyBrokerIsRestarted() {
        assertThat(scenarios("leader-killed", "wide", "latency-1k"))
                .extracting(Scenario::name)
                .startsWith("latency-1k", "records-10b")
                .endsWith("time-lookups", "leader-killed");
    }

    @Test
    void noFollowerCatchesUpWhereThereIsOneReplica() {
        assertThat(scenarios("wide", "--replication-factor=1"))
                .extracting(Scenario::name)
                .contains("retention")
                .doesNotContain("catch-up");
        assertThatThrownBy(() -> scenarios("catch-up", "--replication-factor=1"))
                .hasMessageContaining("leave out --replication-factor");
    }

    @Test
    void aGroupLeavesOutWhatNeedsTheBrokersFilesOnAnotherCluster() {
        assertThat(scenarios("consume", "--bootstrap=127.0.0.1:9092"))
                .extracting(Scenario::name)
                .containsExactly("consume-live", "consume-backlog");
        assertThatThrownBy(() -> scenarios("consume-disk", "--bootstrap=127.0.0.1:9092"))
                .hasMessageContaining("leave out --bootstrap");
    }

    @Test
    void refusesWhatCannotWork() {
        assertThatThrownBy(() -> scenarios("prodce"))
                .hasMessageContaining("no workload 'prodce'. Choose from produce-large");
        assertThatThrownBy(() -> scenarios("soak")).hasMessageContaining("needs --only highwater");
        assertThatThrownBy(() -> scenarios("--rounds=0")).hasMessage("--rounds must be between 1 and 1000, not 0.");
        assertThatThrownBy(() -> scenarios("--replication-factor=6")).hasMessageContaining("between 1 and 5");
        assertThatThrownBy(() -> scenarios("--replication-factor=5", "--only=HIGHWATER", "move"))
                .hasMessageContaining("both systems");
        assertThatThrownBy(() -> scenarios("failover", "--bootstrap=127.0.0.1:9092"))
                .hasMessageContaining("leave out --bootstrap");
    }

    @Test
    void everyTargetHasAWorkloadAndRestartComesLast() {
        assertThat(scenarios("targets"))
                .extracting(Scenario::name)
                .containsExactlyInAnyOrderElementsOf(Target.workloads())
                .endsWith("idle", "restart");
    }

    @Test
    void aReportTakesOnlyFiguresThatItCanDescribe() {
        assertThat(scenarios("--report=figures", "--tls")).isNotEmpty();
        for (String option : List.of("--bootstrap=127.0.0.1:9092", "--only=KAFKA", "--client-config=file")) {
            assertThatThrownBy(() -> scenarios("--report=figures", option)).hasMessageContaining("--report is for");
        }
    }

    @Test
    void otherSetUpsAreRowsOfTheirOwnWithoutReferences() {
        Options usual = CommandLine.populateCommand(new Options(), "--rounds=2");
        Options other = CommandLine.populateCommand(new Options(), "--tls", "--replication-factor=5");

        assertThat(usual.variant()).isEmpty();
        assertThat(usual.withReferences()).isTrue();
        assertThat(other.variant()).isEqualTo("TLS, factor 5");
        assertThat(other.withReferences()).isFalse();
        assertThat(other.brokers()).isEqualTo(5);
        assertThat(other.describe()).endsWith("--tls --replication-factor 5");
    }

    private static List<Scenario> scenarios(String... arguments) {
        return CommandLine.populateCommand(new Options(), arguments).validScenarios();
    }
}
