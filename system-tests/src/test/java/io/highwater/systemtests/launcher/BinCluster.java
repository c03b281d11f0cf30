package io.highwater.systemtests.launcher;

import io.highwater.systemtests.support.CommandResult;
import io.highwater.testkit.Installation;
import io.highwater.testkit.Sandbox;
import java.io.IOException;
import java.util.List;

/** The script, pointed at a sandbox. */
record BinCluster(Sandbox sandbox) {

    CommandResult run(String... arguments) throws IOException, InterruptedException {
        return CommandResult.of(command(arguments));
    }

    ProcessBuilder command(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Installation.find().home().resolve("bin/cluster").toString());
        command.command().addAll(List.of(arguments));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().put("HIGHWATER_DIR", sandbox.directory().toString());
        command.environment()
                .put("HIGHWATER_PORT_OFFSET", String.valueOf(sandbox.ports().offset()));
        return command;
    }
}
