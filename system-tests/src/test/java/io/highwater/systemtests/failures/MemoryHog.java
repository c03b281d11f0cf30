package io.highwater.systemtests.failures;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** A Java agent that uses up its process's direct memory, once a file named after the process appears. */
public final class MemoryHog {
    /** The file's content if the hog is to keep the error to itself. Otherwise its thread dies of it. */
    static final String QUIETLY = "quietly";

    private static final List<ByteBuffer> HELD = new ArrayList<>();

    private MemoryHog() {}

    /** Returns the JVM option that loads it. */
    static String packInto(Path directory) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", MemoryHog.class.getName());
        Path jar = directory.resolve("hog.jar");
        String entry = MemoryHog.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                var in = MemoryHog.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
        }
        return "-javaagent:" + jar + "=" + directory;
    }

    public static void premain(String directory) {
        Thread thread = new Thread(() ->
                await(Path.of(directory, String.valueOf(ProcessHandle.current().pid()))));
        thread.setDaemon(true);
        thread.start();
    }

    private static void await(Path signal) {
        try {
            while (!Files.exists(signal) || Files.size(signal) == 0) {
                Thread.sleep(200);
            }
            try {
                while (true) {
                    HELD.add(ByteBuffer.allocateDirect(8 << 20));
                }
            } catch (OutOfMemoryError e) {
                if (!Files.readString(signal).equals(QUIETLY)) {
                    throw e;
                }
            }
            Files.delete(signal);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
