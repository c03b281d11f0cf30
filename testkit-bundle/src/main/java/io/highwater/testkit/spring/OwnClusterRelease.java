package io.highwater.testkit.spring;

import io.highwater.testkit.ClusterChoice;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Closes the context of a class that has its own cluster, which Spring's cache would keep running to the end. */
final class OwnClusterRelease implements TestExecutionListener {
    @Override
    public void afterTestClass(TestContext test) {
        if (ClusterChoice.of(test.getTestClass())
                .filter(choice -> choice.owner() == test.getTestClass())
                .isPresent()) {
            test.markApplicationContextDirty(DirtiesContext.HierarchyMode.EXHAUSTIVE);
        }
    }
}
