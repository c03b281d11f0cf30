package io.highwater.admin.topics;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.admin.http.Deadline;
import io.highwater.admin.http.RestLimits;
import io.highwater.kit.controller.AdminCommands;
import io.highwater.kit.isr.BrokerSurveys;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Refusal;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.springframework.stereotype.Component;

/** Has the controller make a change, and waits until whatever the caller does next will find it made. */
@Component
final class TopicChanges {
    private static final Duration SPREAD_TIME = Duration.ofSeconds(10);
    private static final long SURVEY_PAUSE_MILLIS = 10;

    /** @param served whether every live broker knows the topic and all its leaders serve */
    record Creation(TopicView topic, boolean served) {}

    private final KnownCluster cluster;
    private final AdminCommands commands;
    private final BrokerSurveys surveys;
    private final Duration commandTimeout;

    TopicChanges(KnownCluster cluster, AdminCommands commands, BrokerSurveys surveys, RestLimits limits) {
        this.cluster = cluster;
        this.commands = commands;
        this.surveys = surveys;
        this.commandTimeout = limits.commandTimeout();
    }

    Creation create(Command.CreateTopic command) throws InterruptedException {
        Reply.Created created = send(command);
        Deadline deadline = Deadline.after(SPREAD_TIME);
        boolean knownHere = cluster.awaitVersion(created.imageVersion(), deadline);
        while (true) {
            ClusterImage image = cluster.image();
            Topic current = image.topic(command.topicId());
            Survey survey = surveys.ask(image, command.topicId()).join();
            TopicView view = TopicView.of(current == null ? created.topic() : current, survey);
            boolean served = knownHere
                    && survey.allKnow(created.imageVersion())
                    && view.partitions().stream().allMatch(partition -> partition.highWatermark() != null);
            if (served || current == null || deadline.passed()) {
                return new Creation(view, served);
            }
            Thread.sleep(SURVEY_PAUSE_MILLIS);
        }
    }

    /** Returns whether every live broker has dropped the topic. */
    boolean delete(Topic topic) throws InterruptedException {
        long version = send(new Command.DeleteTopic(topic.id())).imageVersion();
        Deadline deadline = Deadline.after(SPREAD_TIME);
        cluster.awaitVersion(version, deadline);
        while (!deadline.passed()) {
            if (surveys.ask(cluster.image(), topic.id()).join().allKnow(version)) {
                return true;
            }
            Thread.sleep(SURVEY_PAUSE_MILLIS);
        }
        return false;
    }

    private <R extends Reply> R send(Command<R> command) {
        // An election is over within a second or two, so there is no point in a long wait for a controller known gone.
        Duration timeout = cluster.activeController() == null ? commandTimeout.dividedBy(2) : commandTimeout;
        try {
            return commands.send(command, timeout).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Refusal refusal ? refusal : e;
        }
    }
}
