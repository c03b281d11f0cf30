package io.highwater.storage.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;

/** A real file. */
class ChannelFile implements DiskFile {
    private final FileChannel channel;
    private final boolean blockAccess;

    ChannelFile(FileChannel channel, boolean blockAccess) {
        this.channel = channel;
        this.blockAccess = blockAccess;
    }

    @Override
    public void read(ByteBuffer into, long position) throws IOException {
        long next = position;
        while (into.hasRemaining()) {
            int count = channel.read(into, next);
            next += count;
            // Part of a block is the file's end, and reading on from there would be unaligned.
            if (count < 0 || (blockAccess && count % Disk.BLOCK_BYTES != 0)) {
                return;
            }
        }
    }

    @Override
    public void write(List<ByteBuffer> from, long position) throws IOException {
        if (from.size() == 1) {
            for (long next = position; from.get(0).hasRemaining(); ) {
                next += channel.write(from.get(0), next);
            }
            return;
        }
        // Java has no gathering write at a position. Nothing else uses the channel's own, and a file has one writer.
        channel.position(position);
        ByteBuffer[] buffers = from.toArray(ByteBuffer[]::new);
        for (long left = Blocks.remaining(from); left > 0; ) {
            left -= channel.write(buffers);
        }
    }

    @Override
    public long sizeBytes() throws IOException {
        return channel.size();
    }

    @Override
    public void truncate(long sizeBytes) throws IOException {
        channel.truncate(sizeBytes);
    }

    @Override
    public void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
