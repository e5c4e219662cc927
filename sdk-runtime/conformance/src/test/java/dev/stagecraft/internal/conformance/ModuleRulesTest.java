package dev.stagecraft.internal.conformance;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.stagecraft.api.EventProcessor;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of docs/architecture.md. They are checked here because this module is built after the others. */
class ModuleRulesTest {
    private static final String API = "dev.stagecraft.api";
    private static final String RUNTIME = "dev.stagecraft.internal..";
    private static final String CORE = "dev.stagecraft.internal.core..";
    private static final String STAGES = "dev.stagecraft.stages..";
    private static final String SCHEMA_FORMATS = "dev.stagecraft.schemaformats..";
    private static final List<String> RUNTIME_MODULES = List.of(
            "processor",
            "formats",
            "expressions",
            "sql",
            "core",
            "testkit",
            "connections",
            "kafka-streams",
            "flink",
            "connect",
            "sandbox",
            "cli");

    /** From their folders, since no class path holds every host. */
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importPaths(Stream.concat(
                            Stream.of("sdk-api", "stages", "schema-formats"),
                            RUNTIME_MODULES.stream().map("sdk-runtime/"::concat))
                    .map(module -> Path.of("../..", module, "target/classes"))
                    .toList());

    @Test
    void theRulesSeeEveryModule() {
        assertThat(RUNTIME_MODULES)
                .allMatch(module -> !PRODUCT.that(
                                resideInAPackage("dev.stagecraft.internal." + module.replace("-", "") + ".."))
                        .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"core", "formats", "expressions", "sql"})
    void packagesHaveNoCycles(String module) {
        slices().matching("dev.stagecraft.internal." + module + ".(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void onlyItsHostKnowsAnEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.flink..", "dev.stagecraft.flink")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.flink..")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.kafkastreams..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka.streams..")
                .check(PRODUCT);
    }

    @Test
    void apiNeedsOnlyTheJdkAndJspecify() {
        classes()
                .that()
                .resideInAPackage(API + "..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(API + "..", "java..", "javax..", "org.jspecify..")
                .check(PRODUCT);
    }

    @Test
    void apiShowsNoInternalTypeInItsSignatures() {
        List<JavaClass> shown = PRODUCT.that(resideInAPackage(API)).stream()
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> Stream.concat(
                        type.getAllRawInterfaces().stream(),
                        type.getMembers().stream()
                                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                                .flatMap(member -> member.getAllInvolvedRawTypes().stream())))
                .toList();

        assertThat(shown).isNotEmpty().noneMatch(resideInAPackage("..internal.."));
    }

    @ParameterizedTest
    @ValueSource(strings = {STAGES, SCHEMA_FORMATS})
    void shippedPluginsUseOnlyWhatAnyPluginCan(String plugin) {
        noClasses()
                .that()
                .resideInAPackage(plugin)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(RUNTIME, API + ".internal..")
                .check(PRODUCT);
    }

    @Test
    void runtimeKnowsNoShippedPlugin() {
        noClasses()
                .that()
                .resideInAPackage(RUNTIME)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(STAGES, SCHEMA_FORMATS)
                .check(PRODUCT);
    }

    @Test
    void whatAnAuthorsTestsLoadKnowsNoKafkaHadoopOrFlink() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        CORE,
                        "..internal.expressions..",
                        "..internal.sql..",
                        "..internal.formats..",
                        "..internal.processor..",
                        STAGES,
                        SCHEMA_FORMATS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "kafka..", "org.apache.hadoop..", "org.apache.flink..")
                .check(PRODUCT);
    }

    @Test
    void onlyCoreCallsAStage() {
        noClasses()
                .that(resideInAPackage(RUNTIME).and(not(resideInAnyPackage(CORE, "..internal.processor.."))))
                .should()
                .dependOnClassesThat()
                .areAssignableTo(EventProcessor.class)
                .check(PRODUCT);
    }

    @Test
    void hadoopIsReachedOnlyThroughItsStorageSoThatItLoadsOnlyWhenNeeded() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.sandbox..")
                .and()
                .haveNameNotMatching(".*\\.Hdfs(Storage|Drafts|Login)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(PRODUCT);
    }

    @Test
    void whatRunsInsideOtherEnginesNeedsNoMoreThanTheirSlf4j() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.cli..")
                .should()
                .dependOnClassesThat()
                .haveFullyQualifiedName("org.slf4j.spi.LoggingEventBuilder")
                .check(PRODUCT);
    }

    @Test
    void packagesThatAreNotApiSayInternal() {
        classes()
                .should()
                .resideInAnyPackage(
                        API, "dev.stagecraft.testkit", "dev.stagecraft.flink", "dev.stagecraft.connect", "..internal..")
                .check(PRODUCT);
    }
}
