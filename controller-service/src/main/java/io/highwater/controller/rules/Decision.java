package io.highwater.controller.rules;

import io.highwater.metadata.Change;
import io.highwater.metadata.command.Reply;
import java.util.List;

/** The changes that a command causes, and the reply that it gets once they are committed. */
public record Decision(List<Change> changes, Reply reply) {}
