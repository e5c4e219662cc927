package dev.stagecraft.internal.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.core.secrets.Redaction;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Takes secrets out of standard error, a line at a time. Libraries write there past our logging too: through the JDK's
 * own logger, in stack traces, and in complaints about the command line.
 */
public final class RedactedOutput extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final PrintStream target;

    private RedactedOutput(PrintStream target) {
        this.target = target;
    }

    /** @param arguments the command line, which may hold secrets and be quoted before anything has read it */
    public static void install(String[] arguments) {
        for (String argument : arguments) {
            String[] setting = argument.replaceFirst("^--set=", "").split("[=:]", 2);
            Redaction.learn("", argument);
            if (setting.length == 2) {
                Redaction.learn(setting[0].strip(), setting[1]);
            }
        }
        System.setErr(new PrintStream(new RedactedOutput(System.err), false, UTF_8));
        RedactedEncoder.install();
    }

    @Override
    public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        int lineEnd = offset + length;
        while (lineEnd > offset && bytes[lineEnd - 1] != '\n') {
            lineEnd--;
        }
        if (lineEnd > offset) {
            line.write(bytes, offset, lineEnd - offset);
            flush();
        }
        line.write(bytes, lineEnd, offset + length - lineEnd);
    }

    @Override
    public synchronized void flush() {
        if (line.size() > 0) {
            target.writeBytes(Redaction.apply(line.toString(UTF_8)).getBytes(UTF_8));
            line.reset();
        }
        target.flush();
    }
}
