/** Tests of {@code docker-compose.yml} and the image's files that need no Docker engine. */
@NullMarked
package io.highwater.systemtests.compose;

import org.jspecify.annotations.NullMarked;
