package io.highwater.broker.coordinator;

import io.highwater.metadata.ClusterImage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The smallest state that a coordinator could have: texts by key. */
final class Notebook implements CoordinatorState {
    final CoordinatorContext context;
    final Map<String, String> notes = new TreeMap<>();
    final List<ClusterImage> images = new ArrayList<>();

    Notebook(CoordinatorContext context) {
        this.context = context;
    }

    static byte[] encode(String text) {
        return new FieldWriter().text(text).toBytes();
    }

    void put(String key, String text) {
        notes.put(key, text);
        context.write(encode(key), encode(text));
    }

    @Override
    public void replay(ByteBuffer key, ByteBuffer value) {
        notes.put(new FieldReader(key).text(), new FieldReader(value).text());
    }

    @Override
    public void loaded() {}

    @Override
    public void imageChanged(ClusterImage previous, ClusterImage image) {
        images.add(image);
    }
}
