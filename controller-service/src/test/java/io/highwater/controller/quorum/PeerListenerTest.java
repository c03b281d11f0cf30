package io.highwater.controller.quorum;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.controller.Fixtures;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.server.protocol.RaftServerProtocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class PeerListenerTest {
    @Test
    @Timeout(60)
    void retriesDoNotPileUpBehindAWriteThatHangs(@TempDir Path directory) throws Exception {
        Controllers controllers = new Controllers(directory);
        controllers.size = 2;
        Member self = new Member(1, UUID.randomUUID());
        Introduction introduction = new Introduction(Fixtures.CLUSTER_ID, self, List.of(self));
        CountDownLatch writing = new CountDownLatch(1);
        CountDownLatch diskReturns = new CountDownLatch(1);
        RaftServerProtocol hanging = (RaftServerProtocol) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RaftServerProtocol.class}, (proxy, method, arguments) -> {
                    writing.countDown();
                    diskReturns.await();
                    return AppendEntriesReplyProto.getDefaultInstance();
                });

        try (PeerListener listener = new PeerListener(
                        controllers.settings(1),
                        Controllers.SECRET,
                        () -> introduction,
                        new RaftFiles(() -> directory));
                Peers leader = new Peers(controllers.settings(2), Controllers.SECRET)) {
            listener.deliverTo(hanging);
            new Thread(new FutureTask<>(() -> leader.call(self, "append", new byte[0]))).start();
            writing.await();

            assertThatThrownBy(() -> leader.call(self, "append", new byte[0])).hasMessageContaining("still writing");
        } finally {
            diskReturns.countDown();
        }
    }
}
