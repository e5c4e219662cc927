package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.internal.core.events.InputView;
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
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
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
        requireFeaturesOf(stage.type());
        bindOptions(text -> services.compile("NULL", NOTHING, DataType.STRING));
    }

    /**
     * The step's parts, or null where its problems leave its outputs unknown. Those that come with problems serve only to
     * check the steps after them.
     *
     * @param flows the edges so far, to which it adds its own
     */
    @Nullable
    List<PlannedStep> plan(List<Edge> from, Map<Edge, Flow> flows, DeletePlanner deletes) {
        int before = problems.count();
        Inputs inputs = problems.attempt(step.node().locate("from"), () -> Inputs.of(from, flows));
        Stage declaration = stage.declaration();
        InputView view = inputs == null
                ? null
                : new InputPlanner(step, inputs.flow().shape(), services, problems)
                        .plan(EventSpec.parse(declaration.inputSpec()), new ScalarTypes(base));
        if (inputs == null || view == null) {
            checkOptions();
            return null;
        }
        Shape upstream = inputs.flow().shape();
        Record options = bindOptions(text -> services.compile(text, view.spec(), upstream.keyType()));
        StepInput input = new StepInput(step, stage, upstream, view, options);
        boolean annotated = !declaration.outputSpec().isBlank();
        StepDeclarations declared = new StepDeclarations(
                input, annotated ? EventSpec.parse(declaration.outputSpec()) : EVERYTHING, services, problems);
        boolean planned = problems.count() == before && runPlan(input, declared) && problems.count() == before;
        if (!planned && (declared.next() != null || (!declared.declaredMainOutput() && !annotated))) {
            return null;
        }
        return parts(input, declared, inputs, flows, deletes);
    }

    private @Nullable List<PlannedStep> parts(
            StepInput input, StepDeclarations declared, Inputs inputs, Map<Edge, Flow> flows, DeletePlanner deletes) {
        requireFeaturesOf(input.stage().type());
        deletes.check(input, declared);
        StepDeclarations.Part next = declared.next();
        Edge main = new Edge(step.id(), next == null ? Edge.MAIN : Edge.toPart(next.name()));
        PlannedStep part = new PlacementPlanner(input, declared, services, problems).place(inputs, main, flows);
        if (next == null) {
            return List.of(part);
        }

        Inputs nextInputs = Inputs.of(List.of(main), flows);
        Shape shape = nextInputs.flow().shape();
        StepInput nextInput = new StepInput(
                input.definition().part(next.name()),
                new StageClass(next.type(), stage.declaration()),
                shape,
                InputView.whole(shape.spec()),
                input.options());
        StepDeclarations nextDeclared = new StepDeclarations(nextInput, EVERYTHING, services, problems);
        List<PlannedStep> rest =
                runPlan(nextInput, nextDeclared) ? parts(nextInput, nextDeclared, nextInputs, flows, deletes) : null;
        return rest == null
                ? null
                : Stream.concat(Stream.of(part), rest.stream()).toList();
    }

    /** Those that its class shows. The others are required as the stage declares them. */
    private void requireFeaturesOf(Class<? extends EventProcessor> type) {

        problems.attempt(step.typeLocation(), () -> {
            if (BatchEventProcessor.class.isAssignableFrom(type)) {
                services.require(HostProfile.Feature.BATCHES);
            }
            if (Stream.of(type.getMethods())
                    .anyMatch(method -> method.getName().equals("flush")
                            && method.getParameterCount() == 0
                            && method.getDeclaringClass() != EventProcessor.class)) {
                services.require(HostProfile.Feature.FLUSH);
            }
            return type;
        });
    }

    private @Nullable Record bindOptions(Function<String, Expression> compiler) {
        Class<? extends Record> type = stage.declaration().options();
        if (type != Record.class) {
            return new RecordBinder(new ScalarTypes(base).withExpressions(compiler), problems, "option")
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
