package dev.stagecraft.api.internal.syntax;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the names, numbers and signs of a spec or a path, skipping white space. */
final class TextCursor {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");
    private static final int QUOTED_CHARACTERS = 20;

    private final String text;
    private int position;

    TextCursor(String text) {
        this.text = text;
    }

    boolean atEnd() {
        skipSpace();
        return position == text.length();
    }

    boolean sees(String sign) {
        skipSpace();
        return text.startsWith(sign, position);
    }

    boolean take(String sign) {
        boolean seen = sees(sign);
        if (seen) {
            position += sign.length();
        }
        return seen;
    }

    /** Takes a whole word, in any letter case. */
    boolean takeWord(String word) {
        Matcher name = from(Names.plainNameIn(text));
        boolean seen = name.lookingAt() && name.group().equalsIgnoreCase(word);
        if (seen) {
            position = name.end();
        }
        return seen;
    }

    void expect(String sign) {
        if (!take(sign)) {
            throw expected("\"" + sign + "\"");
        }
    }

    String name(String what) {
        return take("`") ? restOfQuotedName() : token(Names.plainNameIn(text), what);
    }

    int number() {
        return Integer.parseInt(token(NUMBER.matcher(text), "a number"));
    }

    ConfigurationException expected(String what) {
        String found = atEnd()
                ? "the end"
                : "\"" + text.substring(position, Math.min(text.length(), position + QUOTED_CHARACTERS)) + "\"";
        return new ConfigurationException("expected " + what + " at character " + (position + 1) + ", found " + found);
    }

    private String restOfQuotedName() {
        StringBuilder name = new StringBuilder();
        while (true) {
            int backtick = text.indexOf('`', position);
            if (backtick < 0) {
                position = text.length();
                throw expected("a closing backtick");
            }
            name.append(text, position, backtick);
            position = backtick + 1;
            if (!text.startsWith("`", position)) {
                return name.toString();
            }
            name.append('`');
            position++;
        }
    }

    private String token(Matcher matcher, String what) {
        if (!from(matcher).lookingAt()) {
            throw expected(what);
        }
        position = matcher.end();
        return matcher.group();
    }

    private Matcher from(Matcher matcher) {
        skipSpace();
        return matcher.region(position, text.length());
    }

    private void skipSpace() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
    }
}
