package io.highwater.benchmarks.offences;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Well-formed requests, as bytes. */
final class Requests {
    private static final short PRODUCE_VERSION = 9;

    private Requests() {}

    static byte[] frame(ApiKeys api, short version, byte[] body) {
        RequestHeaderData header = new RequestHeaderData()
                .setRequestApiKey(api.id)
                .setRequestApiVersion(version)
                .setClientId("offender");
        byte[] head = bytes(header, api.requestHeaderVersion(version));
        return ByteBuffer.allocate(Integer.BYTES + head.length + body.length)
                .putInt(head.length + body.length)
                .put(head)
                .put(body)
                .array();
    }

    static byte[] frame(int version, ApiMessage request) {
        return frame(ApiKeys.forId(request.apiKey()), (short) version, bytes(request, (short) version));
    }

    private static byte[] bytes(ApiMessage message, short version) {
        return MessageUtil.byteBufferToArray(
                MessageUtil.toByteBufferAccessor(message, version).buffer());
    }

    static <R extends ApiMessage> R read(ByteBuffer reply, int version, R into) {
        ByteBufferAccessor in = new ByteBufferAccessor(reply);
        new ResponseHeaderData().read(in, ApiKeys.forId(into.apiKey()).responseHeaderVersion((short) version));
        into.read(in, (short) version);
        return into;
    }

    static byte[] produce(Target target, ByteBuffer batch) {
        ProduceRequestData request =
                new ProduceRequestData().setAcks((short) -1).setTimeoutMs(60_000);
        request.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName(target.topic())
                        .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                .setRecords(MemoryRecords.readableRecords(batch)))));
        return frame(PRODUCE_VERSION, request);
    }

    static byte[] produce(Target target, int valueBytes) {
        return produce(
                target,
                MemoryRecords.withRecords(
                                Compression.NONE, new SimpleRecord(System.currentTimeMillis(), new byte[valueBytes]))
                        .buffer());
    }

    static PartitionProduceResponse produced(ByteBuffer reply) {
        return read(reply, PRODUCE_VERSION, new ProduceResponseData())
                .responses()
                .iterator()
                .next()
                .partitionResponses()
                .get(0);
    }

    static byte[] fetch(Target target, long offset, int times) {
        FetchRequestData.FetchTopic topic = new FetchRequestData.FetchTopic()
                .setTopic(target.topic())
                .setPartitions(List.of(new FetchRequestData.FetchPartition()
                        .setFetchOffset(offset)
                        .setPartitionMaxBytes(50 << 20)));
        return frame(12, new FetchRequestData().setMaxBytes(50 << 20).setTopics(Collections.nCopies(times, topic)));
    }

    static byte[] describeConfigs(Target target, int times) {
        return frame(
                4,
                new DescribeConfigsRequestData()
                        .setIncludeDocumentation(true)
                        .setIncludeSynonyms(true)
                        .setResources(Collections.nCopies(
                                times,
                                new DescribeConfigsRequestData.DescribeConfigsResource()
                                        .setResourceType((byte) 2)
                                        .setResourceName(target.topic())
                                        .setConfigurationKeys(null))));
    }

    /** Each names the topic that many times. */
    static List<byte[]> repeating(Target target, int times) {
        return List.of(
                frame(
                        12,
                        new MetadataRequestData()
                                .setTopics(Collections.nCopies(
                                        times,
                                        new MetadataRequestData.MetadataRequestTopic().setName(target.topic())))),
                fetch(target, 0, times),
                frame(
                        7,
                        new OffsetFetchRequestData()
                                .setGroupId("offender")
                                .setTopics(Collections.nCopies(
                                        times,
                                        new OffsetFetchRequestData.OffsetFetchRequestTopic()
                                                .setName(target.topic())
                                                .setPartitionIndexes(List.of(0))))),
                describeConfigs(target, times));
    }
}
