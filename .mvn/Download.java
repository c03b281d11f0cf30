import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/** {@code java Download.java URL SHA512 FILE}: lets mvnw fetch Maven on a machine that has only a JDK. */
final class Download {
    public static void main(String[] arguments) throws Exception {
        String url = arguments[0];
        byte[] content;
        URLConnection connection = URI.create(url).toURL().openConnection();
        connection.setConnectTimeout(30_000);
        connection.setReadTimeout(60_000);
        try (InputStream in = connection.getInputStream()) {
            content = in.readAllBytes();
        } catch (IOException e) {
            fail("Cannot download " + url + " (" + e + ").");
            return;
        }
        String sha512 = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(content));
        if (!sha512.equals(arguments[1])) {
            fail(url + " does not have the expected checksum, so it was not used.");
        }
        Files.write(Path.of(arguments[2]), content);
    }

    private static void fail(String cause) {
        System.err.println(cause + " Install Maven 3.8 or newer, or set MAVEN_MIRROR.");
        System.exit(1);
    }
}
