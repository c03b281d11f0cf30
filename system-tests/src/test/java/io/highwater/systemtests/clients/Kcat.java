package io.highwater.systemtests.clients;

import io.highwater.systemtests.support.RunningProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kcat command. */
record Kcat(List<String> codecs) implements Client {
    private static final Program PROGRAM = new Program(List.of("kcat"), Map.of());
    private static final Pattern BROKER = Pattern.compile("broker (\\d+) at (\\S+)");
    private static final Pattern PARTITION =
            Pattern.compile("partition (\\d+), leader \\d+, replicas: (\\S+), isrs: (\\S+)$");

    @Override
    public List<String> metadata(String bootstrap, String topic) throws Exception {
        List<String> lines = new ArrayList<>();
        for (String line : PROGRAM.run(List.of(), "-b", bootstrap, "-L", "-m", 30, "-t", topic)) {
            Matcher broker = BROKER.matcher(line);
            Matcher partition = PARTITION.matcher(line);
            if (broker.find()) {
                lines.add("broker " + broker.group(1) + " " + broker.group(2));
            } else if (partition.find()) {
                lines.add("partition %s replicas %d isr %d"
                        .formatted(
                                partition.group(1),
                                partition.group(2).split(",").length,
                                partition.group(3).split(",").length));
            }
        }
        return lines;
    }

    @Override
    public void produce(String bootstrap, String topic, int partition, String codec, List<String> lines)
            throws Exception {
        PROGRAM.run(
                lines,
                "-b",
                bootstrap,
                "-P",
                "-t",
                topic,
                "-p",
                partition,
                "-z",
                codec,
                "-K\t",
                "-H",
                "codec=" + codec);
    }

    @Override
    public List<String> consume(String bootstrap, String topic, int partition, int count) throws Exception {
        return PROGRAM.run(
                List.of(),
                "-b",
                bootstrap,
                "-C",
                "-t",
                topic,
                "-p",
                partition,
                "-obeginning",
                "-c",
                count,
                "-f%o\t%k\t%s\t%h\n");
    }

    @Override
    public RunningProgram member(String bootstrap, String topic, String group, String protocol, int sessionMillis) {
        return PROGRAM.start(
                "-b" + bootstrap,
                "-G" + group,
                "-Xpartition.assignment.strategy=" + protocol,
                "-Xsession.timeout.ms=" + sessionMillis,
                "-Xheartbeat.interval.ms=300",
                "-Xauto.offset.reset=earliest",
                "-u",
                topic);
    }

    @Override
    public String toString() {
        return "kcat";
    }
}
