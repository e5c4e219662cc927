package dev.stagecraft.internal.formats.values;

/** A place in a type, as warnings and plans name it: {@code items[].price} stands for every element's price. */
public record FieldPath(String text) {
    public static final FieldPath ROOT = new FieldPath("");

    public FieldPath field(String name) {
        return new FieldPath(text.isEmpty() ? name : text + "." + name);
    }

    public FieldPath element() {
        return new FieldPath(text + "[]");
    }

    /** Whether this is an attribute, in any letter case, or a place inside it. */
    boolean isWithin(String attribute) {
        int end = attribute.length();
        return text.regionMatches(true, 0, attribute, 0, end)
                && (text.length() == end || text.charAt(end) == '.' || text.charAt(end) == '[');
    }
}
