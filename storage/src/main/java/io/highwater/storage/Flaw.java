package io.highwater.storage;

/**
 * A bad batch that the scrub has found.
 *
 * @param generation that of the {@link Extent} in which it was found; in a later one it may be gone
 */
record Flaw(long offset, int generation) {}
