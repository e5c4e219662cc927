package dev.stagecraft.internal.benchmarks.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JVM has allocated, from the log of its collections. It is exact to one young generation. */
record Allocations(Path log) {
    private static final Pattern COLLECTION = Pattern.compile("Pause .* (\\d+)M->(\\d+)M\\(");

    String javaOption() {
        return "-Xlog:gc:file=" + log + "::filecount=0";
    }

    long bytes() throws IOException {
        long allocated = 0;
        long left = 0;
        for (Matcher collection = COLLECTION.matcher(Files.readString(log)); collection.find(); ) {
            allocated += Math.max(0, Long.parseLong(collection.group(1)) - left);
            left = Long.parseLong(collection.group(2));
        }
        return allocated << 20;
    }
}
