package io.highwater.admin.kafka;

import org.jspecify.annotations.Nullable;

/** A broker could not give what was asked. Another may, or the same one later. */
public final class NoAnswer extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** It is up, but does not lead or has not loaded yet. */
        REFUSED,
        UNREACHABLE,
        /** It answers nothing at all, so it is no use to wait for it. */
        FROZEN
    }

    private final Kind kind;
    private final transient @Nullable Leadership hint;

    NoAnswer(int broker, Kind kind, String what) {
        this(broker, kind, what, null);
    }

    NoAnswer(int broker, Kind kind, String what, @Nullable Leadership hint) {
        super("broker " + broker + " " + what, null, false, false);
        this.kind = kind;
        this.hint = hint;
    }

    public Kind kind() {
        return kind;
    }

    /** The later of this leadership and the one that the broker named, if it did. */
    public Leadership update(Leadership known) {
        return hint == null ? known : known.orLater(hint);
    }
}
