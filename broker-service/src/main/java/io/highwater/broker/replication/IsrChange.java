package io.highwater.broker.replication;

import io.highwater.metadata.ChangeReason;
import java.util.List;

/** A change that a leader wants: the whole new ISR, and who is to lead it. */
record IsrChange(List<Progress> isr, int leader, ChangeReason reason) {}
