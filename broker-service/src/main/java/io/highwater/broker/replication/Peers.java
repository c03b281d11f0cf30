package io.highwater.broker.replication;

import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import io.highwater.storage.Outcome;

/** How a shard reaches other processes. Answers come later, on the shard's loop. */
public interface Peers {

    /** Opens a stream to a leader. It may be sent on at once. */
    Link<ToLeader> connect(Route route, Link.Receiver<ToFollower> receiver);

    /** Tries the controller once. After a refusal with NOT_CONTROLLER, the command may or may not take effect. */
    <R extends Reply> void ask(Command<R> command, Outcome<R> outcome);
}
