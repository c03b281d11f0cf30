/** The admin API's copy of the cluster's metadata, and the resources for health and brokers. */
@NullMarked
package io.highwater.admin.cluster;

import org.jspecify.annotations.NullMarked;
