package dev.stagecraft.internal.cli.shell;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.script.Command;
import dev.stagecraft.internal.core.script.Query;
import dev.stagecraft.internal.core.script.ScriptInput;
import dev.stagecraft.internal.core.script.Statement;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.sql.Queries;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs statements, each of which knows what the earlier ones have declared. */
public final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final Variables variables;

    private final boolean drains;
    private final RowPrinter.Form form;
    private final Scope scope;
    private final Listings listings;
    private volatile boolean isStopped;

    /**
     * @param dry plans the queries, as dry runs
     * @param pipelineFile null for none
     */
    public Session(
            Workspace workspace,
            Workspace dry,
            Variables variables,
            @Nullable String pipelineFile,
            List<String> plugins,
            boolean drains,
            RowPrinter.Form form) {

        this.variables = variables;

        this.drains = drains;
        this.form = form;
        this.scope = new Scope(workspace, dry, variables, pipelineFile, plugins);
        this.listings = new Listings(scope, form);
    }

    Scope scope() {
        return scope;
    }

    /** Ends the statement in hand, and leaves out the rest. Safe for any thread. */
    public void stop() {
        isStopped = true;
    }

    void resume() {
        isStopped = false;
    }

    /** @param name of the text, in messages */
    public void run(String name, String text) {
        for (Statement statement : Statement.allIn(name, text, variables)) {
            if (!isStopped) {
                Location location = statement.location();
                run(scope.script().add(statement), location);
            }
        }
    }

    private void run(Command command, Location location) {
        if (command instanceof Command.Select select) {
            select(select.query());
        } else if (command instanceof Command.Describe describe) {
            listings.describe(describe.name(), describe.isFile());
        } else if (command instanceof Command.ShowTopics) {
            listings.showTopics(location);
        } else if (command instanceof Command.ShowNames show) {
            listings.showNames(show.areTables(), location);
        } else if (command instanceof Command.Create create) {
            createTopic(create.topic(), location);
        } else if (command instanceof Command.Insert insert) {
            new Inserter(insert, scope.plan(insert.topic(), location)).run();
            LOG.info(
                    "Wrote {} to {}",
                    insert.rows().size() == 1 ? "1 message" : insert.rows().size() + " messages",
                    insert.topic().option("topic"));
        } else if (command instanceof Command.Writes writes) {
            LOG.info(
                    "Nothing is written to {} here; stagecraft run does that, with these statements in a script",
                    writes.topic());
        }
    }

    private void createTopic(ScriptInput declared, Location location) {
        Node wanted = Node.of(requireNonNull(declared.newTopic()), location);
        Problems problems = new Problems();
        Settings.NewTopics given = new RecordBinder(new ScalarTypes(scope.base()), problems, "option")
                .bind(wanted, Settings.NewTopics.class);
        problems.throwIfAny();
        String topic = TopicRequest.checkName(declared.option("topic"));
        scope.cluster(location)
                .create(new TopicRequest(
                        topic, requireNonNull(given).partitions(), given.replicationFactor(), given.config()));
    }

    private void select(Query query) {
        Node.Scalar text = query.text();
        Queries.Printable printable = Queries.printable(text.text(), query.dialect());
        Node.Scalar run = new Node.Scalar(printable.text(), false, text.location(), text.source());
        Plan plan = scope.plan(new Query(run, query.dialect(), query.reads(), query.readsATable()));
        try {
            QueryRun.run(scope.withoutSinks(plan), Scope.QUERY, printable, drains, form, () -> isStopped);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            stop();
        }
    }
}
