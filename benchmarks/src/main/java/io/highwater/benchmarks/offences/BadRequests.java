package io.highwater.benchmarks.offences;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.record.internal.CompressionType;

/** Single requests that a broker must turn down. Each method returns how long each refusal took. */
final class BadRequests {
    private static final int FILLED_BYTES = 2 << 20;

    private BadRequests() {}

    static List<Duration> oversized(Target target) {
        return List.of(hungUpOn(
                target,
                "a request of 2 GB",
                ByteBuffer.allocate(100).putInt(2_000_000_000).array()));
    }

    static List<Duration> declaredArrays(Target target) {
        List<Duration> times = new ArrayList<>();
        for (ArraySite site : sites(target, true)) {
            times.add(hungUpOn(target, site.toString(), site.declaring(Integer.MAX_VALUE - 1)));
            times.add(hungUpOn(target, site.toString(), site.declaring(999_999)));
        }
        return times;
    }

    /** Those that stay within the limits are answered. */
    static List<Duration> tinyElements(Target target) {
        return sites(target, false).stream()
                .map(site -> Peer.ask(target, site.filledTo(FILLED_BYTES)).after())
                .toList();
    }

    static List<Duration> repeatedNames(Target target) {
        List<Duration> times = new ArrayList<>();
        Requests.repeating(target, 10_000)
                .forEach(request -> times.add(Peer.ask(target, request).after()));
        Requests.repeating(target, 500_000)
                .forEach(request -> times.add(hungUpOn(target, "half a million names", request)));
        return times;
    }

    static List<Duration> denseBatches(Target target) {
        List<Duration> times = new ArrayList<>();
        for (CompressionType codec :
                List.of(CompressionType.GZIP, CompressionType.SNAPPY, CompressionType.LZ4, CompressionType.ZSTD)) {
            times.add(refused(target, DenseBatches.of(codec), "highwater.kafka.max-unpacked-batch-size"));
        }
        DenseBatches.withHugeDeclarations().forEach(batch -> times.add(refused(target, batch, "The record batch")));
        return times;
    }

    private static Duration refused(Target target, ByteBuffer batch, String reason) {
        Peer.Verdict verdict = Peer.ask(target, Requests.produce(target, batch));
        PartitionProduceResponse answer = Requests.produced(
                verdict.reply().orElseThrow(() -> new BenchmarkFailure("A dense batch got no reply")));
        if (answer.errorCode() == 0 || !String.valueOf(answer.errorMessage()).contains(reason)) {
            throw new BenchmarkFailure("A dense batch was not refused with '" + reason + "': " + answer);
        }
        return verdict.after();
    }

    private static Duration hungUpOn(Target target, String what, byte[] request) {
        Peer.Verdict verdict = Peer.ask(target, request);
        if (verdict.reply().isPresent()) {
            throw new BenchmarkFailure("The broker served " + what);
        }
        return verdict.after();
    }

    /** In the newest version of every API that the broker offers, and perhaps in the oldest. */
    private static List<ArraySite> sites(Target target, boolean oldestToo) {
        ByteBuffer reply = Peer.ask(target, Requests.frame(0, new ApiVersionsRequestData()))
                .reply()
                .orElseThrow();
        List<ArraySite> sites = new ArrayList<>();
        for (var offered :
                Requests.read(reply, 0, new ApiVersionsResponseData()).apiKeys()) {
            ApiKeys api = ApiKeys.forId(offered.apiKey());
            sites.addAll(ArraySite.allIn(api, offered.maxVersion()));
            if (oldestToo) {
                sites.addAll(ArraySite.allIn(api, (short) Math.max(offered.minVersion(), api.oldestVersion())));
            }
        }
        return sites;
    }
}
