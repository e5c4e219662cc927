package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.pipeline.Connections;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plans one step that has a stage. */
final class StepPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(StepPlanner.class);
    private static final EventSpec NOTHING = EventSpec.of(List.of());
    private static final EventSpec EVERYTHING = EventSpec.upstreamAnd(List.of());

    private final StepDefinition step;
    private final StageClass stage;
    private final URI base;
    private final PipelineServices services;
    private final Problems problems;

    StepPlanner(StepDefinition step, StageClass stage, URI base, PipelineServices services, Problems problems) {
        this.step = step;
        this.stage = stage;
        this.base = base;
        this.services = services;
        this.problems = problems;
    }

    /** Finds what can be found where an earlier problem leaves the input unknown: all but wrong expressions. */
    void checkOptions() {
        requireFeaturesOf(stage);
        bindOptions(text -> services.compile("NULL", NOTHING, DataType.STRING));
    }

    /**
     * Adds the step's parts, and gives the last; null where its problems leave its outputs unknown. Those that come with problems
     * serve only to check the steps after them.
     */
    @Nullable
    PlannedStep plan(List<Edge> from, TablePlanner tables, DeletePlanner deletes) {
        int before = problems.count();
        Inputs inputs = problems.attempt(step.node().locate("from"), () -> tables.inputsOf(step, from));
        Stage declaration = stage.declaration();
        InputView plain = inputs == null ? null : viewOf(inputs, EventSpec.parse(declaration.inputSpec()));
        if (inputs == null || plain == null) {
            checkOptions();
            return null;
        }
        InputView view = declaration.timestampsAsNanos() ? plain.withTimestampsAsNanos() : plain;
        Shape upstream = inputs.flow().shape();
        Record options = bindOptions(text -> services.compile(text, view.spec(), upstream.keyType()));
        StepInput input = new StepInput(
                step, stage, upstream, view, options, tables.readOrder().putTablesFirst(step, inputs));
        boolean annotated = !declaration.outputSpec().isBlank();
        StepDeclarations declared = new StepDeclarations(
                input, annotated ? EventSpec.parse(declaration.outputSpec()) : EVERYTHING, services, problems);
        boolean planned = problems.count() == before && runPlan(input, declared) && problems.count() == before;
        if (!planned && (declared.next() != null || (!declared.outputs().hasMain() && !annotated))) {
            return null;
        }
        return parts(input, declared, inputs, tables, deletes);
    }

    private @Nullable InputView viewOf(Inputs inputs, EventSpec wanted) {
        NamedInputs named = inputs.named();
        if (named == null) {
            return new InputPlanner(step, inputs.flow().shape(), services, problems)
                    .plan(wanted, new ScalarTypes(base));
        }
        if (wanted.getNoAttrs() > 0 || step.map() != null) {
            problems.add(
                    step.node().locate("from"),
                    "from: inputs with names need a stage without an inputSpec, and a step without \"map\"");
            return null;
        }
        return InputView.of(named);
    }

    private @Nullable PlannedStep parts(
            StepInput input, StepDeclarations declared, Inputs inputs, TablePlanner tables, DeletePlanner deletes) {
        requireFeaturesOf(input.stage());
        declared.checkNamedInputs();
        StepDeclarations.Part next = declared.next();
        Edge main = new Edge(step.id(), next == null ? Edge.MAIN : Edge.toPart(next.name()));
        PlannedStep part = tables.add(input, declared, inputs, main, deletes, problems);
        if (next == null) {
            return part;
        }
        StepDefinition nextPart = input.definition().part(next.name());
        Inputs nextInputs = tables.inputsOf(nextPart, List.of(main));
        Shape shape = nextInputs.flow().shape();
        StepInput nextInput = new StepInput(
                nextPart,
                new StageClass(next.type(), stage.declaration()),
                shape,
                InputView.whole(shape.spec()),
                input.options(),
                false);
        StepDeclarations nextDeclared = new StepDeclarations(nextInput, EVERYTHING, services, problems);
        return runPlan(nextInput, nextDeclared) ? parts(nextInput, nextDeclared, nextInputs, tables, deletes) : null;
    }

    /** Those that its class shows. The others are required as the stage declares them. */
    private void requireFeaturesOf(StageClass type) {

        problems.attempt(step.typeLocation(), () -> {
            if (BatchEventProcessor.class.isAssignableFrom(type.type())) {
                services.require(HostProfile.Feature.BATCHES);
            }
            if (type.flushes()) {
                services.require(HostProfile.Feature.FLUSH);
            }
            return type;
        });
    }

    private @Nullable Record bindOptions(Function<String, Expression> compiler) {
        Class<? extends Record> type = stage.declaration().options();
        if (type != Record.class) {
            return new RecordBinder(
                            new ScalarTypes(base)
                                    .withExpressions(compiler)
                                    .withAggregateCalls(
                                            call -> services.compiler().compileAggregate(call, compiler)),
                            problems,
                            "option")
                    .bind(step.with(), type);
        }
        if (!(step.with() instanceof Node.Mapping)) {
            problems.add(
                    step.with().location(),
                    "with: expected keys and values, found " + step.with().describe());
        }
        return null;
    }

    private boolean runPlan(StepInput input, PlanContext context) {
        try {
            input.stage().run(() -> input.stage().instantiate().plan(context));
            return true;
        } catch (Connections.UnusableException e) {
            return false;
        } catch (Exception e) {
            LOG.debug("Planning step \"{}\" failed", step.id(), e);
            Failure failure = Failure.of(e);
            if (failure.kind() == Failure.Kind.OUTAGE) {
                problems.addOutage(step.typeLocation(), failure.message());
            } else {
                problems.add(
                        step.typeLocation(),
                        failure.message()
                                + failure.origin().map(frame -> "\nat " + frame).orElse(""));
            }
            return false;
        }
    }
}
