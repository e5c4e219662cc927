package dev.stagecraft.internal.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.internal.cli.process.ExitStatus;
import dev.stagecraft.internal.core.script.Statement;
import dev.stagecraft.internal.expressions.FunctionCatalog;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Reads statements at a terminal, with history and completion. */
public final class Prompt {
    private static final List<String> KEYWORDS = List.of(
            "SELECT FROM WHERE GROUP HAVING ORDER LIMIT JOIN LEFT WINDOW TUMBLING HOPPING SESSION EMIT CHANGES DISTINCT UNNEST CREATE STREAM TABLE INSERT INTO VALUES DESCRIBE SHOW TOPICS"
                    .split(" ", -1));
    private static final Pattern LEAVING = Pattern.compile("(?i)\\s*(exit|quit)\\s*;?\\s*");

    /** Such a statement may hold a password. */
    private static final Pattern FORGOTTEN = Pattern.compile("(?i)\\bSET\\s+'?connections");

    private Prompt() {}

    public static void run(Session session) throws IOException {
        Path history = Path.of(
                requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")), ".stagecraft_history");
        try (Terminal terminal =
                TerminalBuilder.builder().system(true).dumb(true).build()) {
            terminal.handle(Terminal.Signal.INT, signal -> session.stop());
            AtomicBoolean hasAskedKafka = new AtomicBoolean();
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(new UntilSemicolon())
                    .history(new Discreet())
                    .completer((unused, line, candidates) -> {
                        if (!hasAskedKafka.getAndSet(true)) {
                            session.scope().learnTopics();
                        }
                        Stream.of(
                                        KEYWORDS,
                                        FunctionCatalog.builtIn().names(),
                                        session.scope().words())
                                .flatMap(Collection::stream)
                                .forEach(word -> candidates.add(new Candidate(word)));
                    })
                    .variable(LineReader.HISTORY_FILE, history)
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     ")
                    .option(LineReader.Option.CASE_INSENSITIVE, true)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            System.err.println("End a statement with \";\". Ctrl-C stops a query, and Ctrl-D leaves.");
            for (String text = next(reader); !LEAVING.matcher(text).matches(); text = next(reader)) {
                try {
                    session.resume();
                    session.run("prompt", text);
                } catch (RuntimeException e) {
                    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
                    ExitStatus.report(e, false, err);
                }
            }
            reader.getHistory().save();
        }
    }

    private static String next(LineReader reader) {
        try {
            return reader.readLine("sql> ");
        } catch (UserInterruptException e) {
            return "";
        } catch (EndOfFileException e) {
            return "exit";
        }
    }

    private static final class UntilSemicolon extends DefaultParser {
        UntilSemicolon() {
            setEscapeChars(null);
        }

        @Override
        public boolean isDelimiterChar(CharSequence buffer, int position) {
            return super.isDelimiterChar(buffer, position) || "(),;=".indexOf(buffer.charAt(position)) >= 0;
        }

        @Override
        public ParsedLine parse(String line, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE
                    && !Statement.isComplete(line)
                    && !LEAVING.matcher(line).matches()) {
                throw new EOFError(-1, -1, "no semicolon yet");
            }
            return super.parse(line, cursor, context);
        }
    }

    private static final class Discreet extends DefaultHistory {
        @Override
        public void add(Instant time, String line) {
            if (!FORGOTTEN.matcher(line).find()) {
                super.add(time, line);
            }
        }
    }
}
