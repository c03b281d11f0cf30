package io.highwater.systemtests.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageUtil;

/** One connection that sends exactly the requests and versions that it is given. */
public final class RawClient implements AutoCloseable {
    private final Socket socket = new Socket();
    private final Queue<RequestHeaderData> unanswered = new ArrayDeque<>();
    private int nextCorrelationId;

    public RawClient(InetSocketAddress broker) {
        try {
            socket.setSoTimeout(60_000);
            socket.setTcpNoDelay(true);
            socket.connect(broker);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public <R extends ApiMessage> R call(int version, ApiMessage request, Class<R> type) throws IOException {
        send(version, request);
        return receive(type);
    }

    public void send(int version, ApiMessage request) throws IOException {
        RequestHeaderData header = new RequestHeaderData()
                .setRequestApiKey(request.apiKey())
                .setRequestApiVersion((short) version)
                .setClientId("raw")
                .setCorrelationId(nextCorrelationId++);
        short headerVersion = ApiKeys.forId(request.apiKey()).requestHeaderVersion((short) version);
        ByteBuffer head =
                MessageUtil.toByteBufferAccessor(header, headerVersion).buffer();
        ByteBuffer body =
                MessageUtil.toByteBufferAccessor(request, (short) version).buffer();
        int size = head.remaining() + body.remaining();
        write(ByteBuffer.allocate(4 + size).putInt(size).put(head).put(body).array());
        if (!(request instanceof ProduceRequestData produce && produce.acks() == 0)) {
            unanswered.add(header);
        }
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** The next reply, which must be that of the oldest unanswered request. */
    public <R extends ApiMessage> R receive(Class<R> type) throws IOException {
        RequestHeaderData asked = unanswered.remove();
        ApiMessageType api = ApiMessageType.fromApiKey(asked.requestApiKey());
        ByteBufferAccessor reply = readFrame();
        assertThat(new ResponseHeaderData(reply, api.responseHeaderVersion(asked.requestApiVersion())).correlationId())
                .isEqualTo(asked.correlationId());
        ApiMessage body = api.newResponse();
        body.read(reply, asked.requestApiVersion());
        assertThat(reply.remaining()).isZero();
        return type.cast(body);
    }

    ByteBufferAccessor readFrame() throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return new ByteBufferAccessor(ByteBuffer.wrap(in.readNBytes(in.readInt())));
    }

    boolean closedByBroker() throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    PartitionProduceResponse produce(int version, ProduceRequestData request) throws IOException {
        return only(call(version, request, ProduceResponseData.class));
    }

    static PartitionProduceResponse only(ProduceResponseData response) {
        return response.responses().iterator().next().partitionResponses().get(0);
    }

    PartitionData fetch(int version, FetchRequestData request) throws IOException {
        return partitions(call(version, request, FetchResponseData.class)).get(0);
    }

    static List<PartitionData> partitions(FetchResponseData response) {
        return response.responses().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
    }

    ListOffsetsPartitionResponse listOffset(int version, ListOffsetsRequestData request) throws IOException {
        return call(version, request, ListOffsetsResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }

    MetadataResponseTopic metadataOf(String topic) throws IOException {
        MetadataRequestData request = new MetadataRequestData()
                .setAllowAutoTopicCreation(false)
                .setTopics(List.of(new MetadataRequestTopic().setName(topic)));
        return call(13, request, MetadataResponseData.class).topics().iterator().next();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
