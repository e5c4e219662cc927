package dev.stagecraft.api;

import java.util.Map;

/** A format that is no {@link Format}. */
record NamedFormat(String getName, Map<String, String> getOptions) implements FormatChoice {
    @Override
    public String toString() {
        return getOptions.isEmpty() ? getName : getName + getOptions;
    }
}
