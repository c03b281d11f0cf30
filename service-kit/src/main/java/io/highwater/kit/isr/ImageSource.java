package io.highwater.kit.isr;

import io.highwater.metadata.ClusterImage;

/** A service's newest metadata. Every service has one such bean. */
@FunctionalInterface
public interface ImageSource {
    ClusterImage image();
}
