package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.metrics.StateSize;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StateSizeIT {
    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @Test
    void sizeMovesWithItsTask() throws Exception {
        broker.create("in", 2);
        broker.sendIds(0, 200, 2);
        PipelineGroup pipeline = broker.plan(
                "",
                "{source: kafka, with: {topic: NAME.in, spec: 'id:int'}}",
                "{id: count, stage: aggregate, with: {by: {id: id}, aggregates: {events: count(*)}}}");
        OnBroker.Copy first = broker.start(pipeline);
        OnBroker.patiently().untilAsserted(() -> assertThat(entriesIn(first)).isEqualTo(200));

        OnBroker.Copy second = broker.start(pipeline);

        OnBroker.patiently()
                .untilAsserted(
                        () -> assertThat(entriesIn(second)).isBetween(1L, 199L).isEqualTo(200 - entriesIn(first)));
        second.runtime().requestStop();
        second.run().join();
        assertThat(sizeIn(second)).isEmpty();
    }

    private static long entriesIn(OnBroker.Copy copy) {
        return sizeIn(copy).map(StateSize.Reading::entries).orElse(0L);
    }

    private static Optional<StateSize.Reading> sizeIn(OnBroker.Copy copy) {
        return copy.runtime().metricsOf("count").stateSize().read();
    }
}
