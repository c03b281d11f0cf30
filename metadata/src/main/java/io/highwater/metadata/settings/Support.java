package io.highwater.metadata.settings;

/** What Highwater does with a topic setting. */
public enum Support {
    HONOURED,
    /** It is accepted, so that existing scripts work, but it cannot matter to how Highwater stores records. */
    WITHOUT_EFFECT,
    /** Only its default is accepted, because any other value would promise something that does not happen. */
    DEFAULT_ONLY
}
