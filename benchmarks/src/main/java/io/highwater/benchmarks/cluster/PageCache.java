package io.highwater.benchmarks.cluster;

import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The operating system's copies of files. */
final class PageCache {
    private PageCache() {}

    /** Drops the files of the partitions whose directories begin in these ways. Dirty pages would stay, so sync first. */
    static void drop(ManagedCluster cluster, List<String> beginnings) {
        List<File> files = new Footprint(cluster)
                .directories(beginnings)
                .flatMap(directory -> Stream.of(Objects.requireNonNull(directory.listFiles(File::isFile))))
                .toList();
        if (files.isEmpty()) {
            throw new BenchmarkFailure("Found none of the topic's files to drop from the page cache");
        }
        for (File file : files) {
            try {
                Commands.run(List.of("dd", "if=" + file, "iflag=nocache", "count=0"));
            } catch (BenchmarkFailure e) {
                // A broker may have removed it meanwhile.
                if (file.exists()) {
                    throw new BenchmarkFailure("Cannot drop a file from the page cache, which takes GNU dd", e);
                }
            }
        }
    }
}
