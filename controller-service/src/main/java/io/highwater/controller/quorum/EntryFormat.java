package io.highwater.controller.quorum;

import io.highwater.kit.InternalJson;
import io.highwater.metadata.ChangeSet;
import java.io.InputStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** A log entry is a version byte and a change set as deflated JSON, in which a changed partition takes a few bytes. */
final class EntryFormat {
    private static final int VERSION = 1;

    private EntryFormat() {}

    static ByteString encode(ChangeSet set) {
        ByteString.Output bytes = ByteString.newOutput();
        bytes.write(VERSION);
        // The mapper closes the stream, which finishes it.
        InternalJson.MAPPER.writeValue(new DeflaterOutputStream(bytes), set);
        return bytes.toByteString();
    }

    static ChangeSet decode(ByteString entry) {
        int version = Byte.toUnsignedInt(entry.byteAt(0));
        if (version != VERSION) {
            throw new IllegalStateException("A Raft entry has format version " + version
                    + ", but this release reads only " + VERSION + ". Run the release that wrote it.");
        }
        InputStream json = new InflaterInputStream(entry.substring(1).newInput());
        return InternalJson.MAPPER.readValue(json, ChangeSet.class);
    }
}
