package io.highwater.kit;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The files of backups and inventories: JSON that names its format and its kind, under gzip and its checksum. */
public final class BackupFormat {
    private static final int FORMAT = 1;

    private record Envelope(int format, String kind, Record content) {}

    private BackupFormat() {}

    public static byte[] encode(Record content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream json = new GZIPOutputStream(bytes)) {
            InternalJson.MAPPER.writeValue(
                    json, new Envelope(FORMAT, content.getClass().getSimpleName(), content));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** @param kind what the operator calls such a file */
    public static <T extends Record> T read(Path file, Class<T> type, String kind) throws IOException {
        JsonNode envelope;
        try (InputStream stored = Files.newInputStream(file);
                InputStream json = new GZIPInputStream(stored)) {
            // The checksum is verified only at the end of the stream.
            envelope = InternalJson.MAPPER.readTree(json.readAllBytes());
        } catch (IOException | JacksonException e) {
            throw new IOException(file + " is missing, damaged, or no " + kind + " (" + e + ").", e);
        }
        if (envelope.path("format").asInt(0) > FORMAT) {
            throw new IOException(file + " has format version " + envelope.path("format")
                    + ", but this release reads only " + FORMAT + ". Run the release that wrote it.");
        }
        if (!envelope.path("kind").asString("").equals(type.getSimpleName())) {
            throw new IOException(file + " is no " + kind + ".");
        }
        try {
            return InternalJson.MAPPER.treeToValue(envelope.path("content"), type);
        } catch (JacksonException e) {
            throw new IOException(file + " is no valid " + kind + " (" + e.getOriginalMessage() + ").", e);
        }
    }
}
