/** Consumer groups over REST and as a meter: members, committed offsets and lag. It asks the brokers each time. */
@NullMarked
package io.highwater.admin.groups;

import org.jspecify.annotations.NullMarked;
