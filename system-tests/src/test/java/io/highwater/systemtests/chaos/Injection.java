package io.highwater.systemtests.chaos;

import java.io.IOException;
import java.util.List;

/** A fault with its victims chosen: how to cause it, and the steps that undo it, which run side by side. */
record Injection(String victims, Step cause, List<Step> remedies) {
    interface Step {
        void run() throws IOException, InterruptedException;
    }
}
