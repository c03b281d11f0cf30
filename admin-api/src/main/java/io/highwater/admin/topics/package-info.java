/** Topics and their partitions over REST. The controller decides every change; this package asks and waits. */
@NullMarked
package io.highwater.admin.topics;

import org.jspecify.annotations.NullMarked;
