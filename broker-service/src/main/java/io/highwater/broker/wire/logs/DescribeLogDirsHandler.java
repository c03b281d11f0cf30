package io.highwater.broker.wire.logs;

import io.highwater.broker.loop.DiskUsage;
import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsPartition;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsResult;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsTopic;

/** Describes this broker's one data directory, with the sizes of all its replicas or of those that are named. */
public final class DescribeLogDirsHandler implements Handler<DescribeLogDirsRequestData> {
    private final LocalBroker broker;

    public DescribeLogDirsHandler(LocalBroker broker) {
        this.broker = broker;
    }

    @Override
    public void handle(DescribeLogDirsRequestData request, Exchange exchange, Client client) {
        exchange.replyWhen(broker.diskUsage().thenApply(usage -> describe(request, usage)));
    }

    private DescribeLogDirsResponseData describe(DescribeLogDirsRequestData request, DiskUsage usage) {
        DescribeLogDirsResult directory = new DescribeLogDirsResult()
                .setLogDir(usage.directory())
                .setTotalBytes(usage.totalBytes())
                .setUsableBytes(usage.usableBytes());
        Set<TopicPartition> named = request.topics() == null ? null : named(request);
        for (Topic topic : broker.image().topics()) {
            DescribeLogDirsTopic sizes = new DescribeLogDirsTopic().setName(topic.name());
            for (int index = 0; index < topic.partitions().size(); index++) {
                Long sizeBytes = usage.replicaBytes().get(new PartitionId(topic.id(), index));
                if (sizeBytes != null && (named == null || named.contains(new TopicPartition(topic.name(), index)))) {
                    sizes.partitions()
                            .add(new DescribeLogDirsPartition()
                                    .setPartitionIndex(index)
                                    .setPartitionSize(sizeBytes));
                }
            }
            if (!sizes.partitions().isEmpty()) {
                directory.topics().add(sizes);
            }
        }
        return new DescribeLogDirsResponseData().setResults(List.of(directory));
    }

    private static Set<TopicPartition> named(DescribeLogDirsRequestData request) {
        return request.topics().stream()
                .flatMap(topic -> topic.partitions().stream().map(index -> new TopicPartition(topic.topic(), index)))
                .collect(Collectors.toSet());
    }
}
