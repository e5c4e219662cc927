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

    /** Whether this is at a dotted path, in any letter case, or inside it. Elements need no name in that path. */
    boolean isWithin(String path) {
        return (text.replace("[]", "") + ".").regionMatches(true, 0, path + ".", 0, path.length() + 1);
    }
}
