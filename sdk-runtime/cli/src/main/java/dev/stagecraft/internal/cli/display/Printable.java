package dev.stagecraft.internal.cli.display;

/** Keeps the text of messages from controlling the terminal. */
public final class Printable {
    private Printable() {}

    /** With control characters as JSON escapes them, so that a line of JSON keeps its meaning. */
    public static String of(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.chars().forEach(character -> {
            if (Character.isISOControl(character)) {
                shown.append("\\u%04x".formatted(character));
            } else {
                shown.append((char) character);
            }
        });
        return shown.toString();
    }
}
