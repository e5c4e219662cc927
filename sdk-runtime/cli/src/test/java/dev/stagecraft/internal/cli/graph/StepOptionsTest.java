package dev.stagecraft.internal.cli.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.plugins.OptionDeclaration;
import dev.stagecraft.internal.core.plugins.Plugin;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginIndex;
import dev.stagecraft.internal.core.plugins.StageDeclaration;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepOptionsTest {
    @Test
    void shortSecretOfAPluginsFormatIsHidden() {
        OptionDeclaration salt = new OptionDeclaration("salt", "secret", true, null, "", List.of(), List.of());
        StageDeclaration format = new StageDeclaration("sealed", "Sealed", "", "", "", "", false, false, List.of(salt));
        PluginIndex index = new PluginIndex(List.of(), List.of(), List.of(format), List.of(), List.of());
        PluginCatalog catalog = PluginCatalog.of(
                List.of(new Plugin("sealed.jar", index, getClass().getClassLoader())));
        Node file = YamlReader.read("pipeline.yaml", """
                version: 2
                name: sealed
                steps: [{source: kafka, with: {topic: in, format: {name: sealed, salt: x9, rounds: 3}}}, {stage: print}]
                """, Variables.NONE);

        StepOptions options = StepOptions.of(
                PipelineReader.read(file, URI.create("file:/")).steps().get(0), catalog);

        assertThat(options.values().get("with")).hasToString("{topic=in, format={name=sealed, salt=***, rounds=3}}");
    }
}
