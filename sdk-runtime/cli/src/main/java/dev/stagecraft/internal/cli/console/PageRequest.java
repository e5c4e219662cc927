package dev.stagecraft.internal.cli.console;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a page says of itself as it asks how the run stands. Any part may be empty.
 *
 * @param page tells it from the other open pages
 * @param run the one whose outline it has
 * @param step the one whose samples it shows
 * @param lastError the number of the latest error of that run that it has
 * @param isHidden whether it is out of view, and so needs only the phase
 */
record PageRequest(String page, String run, String step, long lastError, boolean isHidden) {
    static PageRequest of(URI address) {
        Map<String, String> given = new HashMap<>();
        Pattern.compile("(\\w+)=([^&]*)")
                .matcher(requireNonNullElse(address.getQuery(), ""))
                .results()
                .forEach(part -> given.put(part.group(1), part.group(2)));
        String lastError = given.getOrDefault("lastError", "");
        return new PageRequest(
                given.getOrDefault("page", ""),
                given.getOrDefault("run", ""),
                given.getOrDefault("step", ""),
                lastError.matches("\\d{1,18}") ? Long.parseLong(lastError) : 0,
                Boolean.parseBoolean(given.get("hidden")));
    }
}
