package dev.stagecraft.internal.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the gate can fail, and that it lets the API grow. {@code Mine} is the interface that users implement. */
class ApiBreaksTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interface Hosts { void a(); void b(); }      | interface Hosts { void a(); }                   | Hosts.b
            interface Hosts { int a(); }                 | interface Hosts { long a(); }                   | Hosts.a
            interface Hosts { java.util.List<Long> a(); } | interface Hosts { java.util.List<Byte> a(); }  | Hosts.a
            interface Hosts { void a(); }                | interface Hosts { void a() throws Exception; }  | Hosts.a
            interface Mine { void a(); }                 | interface Mine { void a(); void b(); }          | Mine.b
            interface Mine { default void a() {} }       | interface Mine { void a(); }                    | Mine.a
            @interface Mark { int a(); }                 | @interface Mark { int a(); int b(); }           | Mark.b
            enum Kind { A, B }                           | enum Kind { A }                                 | Kind.B
            record Style(int a) {}                       | record Style(int a, int b) {}                   | Style.new
            """)
    void aChangeThatBreaksUsersIsNamed(String older, String newer, String member) throws IOException {
        assertThat(breaks(older, newer)).anyMatch(found -> found.startsWith("api." + member + ": "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interface Hosts { void a(); }  | interface Hosts { void a(); void b(); }
            interface Mine { void a(); }   | interface Mine { void a(); default void b() {} }
            @interface Mark { int a(); }   | @interface Mark { int a(); int b() default 1; }
            enum Kind { A }                | enum Kind { A, B }
            class Made { Made(int a) {} }  | class Made { Made(long a) {} }
            """)
    void growthIsNoBreak(String older, String newer) throws IOException {
        assertThat(breaks(older, newer)).isEmpty();
    }

    private List<String> breaks(String older, String newer) throws IOException {
        return ApiBreaks.between(jarOf("older", older), jarOf("newer", newer), "api", Set.of("api.Mine"));
    }

    private Path jarOf(String name, String declaration) throws IOException {
        Path classes = Files.createDirectory(folder.resolve(name));
        Path source = Files.writeString(
                classes.resolve(declaration.split("\\W+", -1)[declaration.startsWith("@") ? 2 : 1] + ".java"),
                "package api; public " + declaration);
        Path jar = folder.resolve(name + ".jar");
        run("javac", "-proc:none", "-d", classes.toString(), source.toString());
        run("jar", "-cf", jar.toString(), "-C", classes.toString(), "api");
        return jar;
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
