package io.highwater.systemtests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.RequestHeader;

/** A partition's batches as its leader holds them. A consumer would unpack them, and so hide their codec. */
final class StoredBatches {
    /** The last version that names topics rather than their ids. */
    private static final short VERSION = 12;

    private static final int TIMEOUT_MILLIS = 30_000;

    private StoredBatches() {}

    static List<RecordBatch> fetch(Node leader, String topic, int partition) throws IOException {
        List<RecordBatch> batches = new ArrayList<>();
        try (Socket socket = new Socket(leader.host(), leader.port())) {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            for (long offset = 0; ; offset = batches.get(batches.size() - 1).nextOffset()) {
                var answer = exchange(socket, request(topic, partition, offset))
                        .data()
                        .responses()
                        .get(0)
                        .partitions()
                        .get(0);
                assertThat(Errors.forCode(answer.errorCode())).isEqualTo(Errors.NONE);
                if (offset >= answer.highWatermark()) {
                    return batches;
                }
                var fetched = FetchResponse.recordsOrFail(answer).batches();
                assertThat(fetched).isNotEmpty();
                fetched.forEach(batches::add);
            }
        }
    }

    private static FetchRequest request(String topic, int partition, long offset) {
        FetchPartition position = new FetchPartition()
                .setPartition(partition)
                .setFetchOffset(offset)
                .setPartitionMaxBytes(1 << 20);
        FetchTopic fetched = new FetchTopic().setTopic(topic).setPartitions(List.of(position));
        return new FetchRequest(new FetchRequestData().setTopics(List.of(fetched)), VERSION);
    }

    private static FetchResponse exchange(Socket socket, FetchRequest request) throws IOException {
        RequestHeader header = new RequestHeader(ApiKeys.FETCH, VERSION, "stored-batches", 1);
        ByteBuffer frame = request.serializeWithHeader(header);
        DataOutputStream out = new DataOutputStream(socket.getOutputStream());
        out.writeInt(frame.remaining());
        Channels.newChannel(out).write(frame);
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return (FetchResponse) AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
    }
}
