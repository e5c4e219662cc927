package dev.stagecraft.internal.core.storage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileFinderTest {
    @TempDir
    Path root;

    @BeforeEach
    void writeFiles() throws IOException {
        for (String name : List.of(
                "b.csv",
                "a.csv",
                "c.json",
                "2024/d.csv",
                "2024/01/e.csv",
                "_tmp/f.csv",
                ".g.csv",
                "odd [1] é#%/h.txt")) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.createFile(root.resolve(name));
        }
    }

    private String find(String location) {
        return new FileFinder(new LocalStorage())
                .find(root.toUri().resolve(OptionScalars.toUri(location))).stream()
                        .map(Uris::fileName)
                        .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.csv             | a.csv
            .g.csv            | .g.csv
            .                 | e.csv d.csv a.csv b.csv c.json h.txt
            2024/             | e.csv d.csv
            *.csv             | a.csv b.csv
            */*.csv           | d.csv
            **.csv            | e.csv d.csv a.csv b.csv
            **/*.csv          | e.csv d.csv a.csv b.csv
            2024/**/*.csv     | e.csv d.csv
            20??              | e.csv d.csv
            {a,c}.*           | a.csv c.json
            [ab].csv          | a.csv b.csv
            odd [1] é#%/h.txt | h.txt
            """)
    void filesComeInTheOrderOfTheirNamesWithoutHiddenOnes(String location, String files) {
        assertThat(find(location)).isEqualTo(files);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c.jsonl          | c.jsonl does not exist; did you mean "c.json"?
            nowhere/a.csv    | nowhere/a.csv does not exist
            *.xml            | there are no files at
            nowhere/*.csv    | there are no files at
            {a,b.csv         | malformed glob "{a,b.csv"
            s3://bucket/a    | expected a path, or a file: or hdfs: URI
            file://data/a    | write file:///absolute/path
            """)
    void locationWithoutFilesIsRefused(String location, String message) {
        assertThatThrownBy(() -> find(location))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }
}
