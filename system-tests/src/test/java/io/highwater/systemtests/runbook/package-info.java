/** The runbook, the alert rules and the dashboard, on real processes. */
@NullMarked
package io.highwater.systemtests.runbook;

import org.jspecify.annotations.NullMarked;
