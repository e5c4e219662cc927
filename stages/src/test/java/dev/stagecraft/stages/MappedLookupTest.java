package dev.stagecraft.stages;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;

import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestKitExtension.class)
class MappedLookupTest {
    @Test
    void aLookupMatchesOnAMappedAttributeAndPassesOnTheOriginalOnes(TestKit kit) {
        Harness run = Steps.startWith(
                kit.resource("parcels.csv", "id,depot\n1,ls\n").resource("depots.csv", "code,town\nLS,Leeds\n"),
                "",
                "{id: in, source: file, with: {path: parcels.csv, spec: 'id:int, depot:string, ...rest'}}",
                "{stage: lookup, map: {wanted: UPPER(depot)}, with: {file: depots.csv, spec: 'code:string, town:string', match: {code: wanted}}}");

        assertThatEvents(run.read("in")).containsExactly("{id: 1, depot: ls, rest: {}, town: Leeds}");
    }
}
