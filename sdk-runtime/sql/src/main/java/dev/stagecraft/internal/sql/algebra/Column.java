package dev.stagecraft.internal.sql.algebra;

/** A value that each row has. Two columns are the same only if they are one object, so no name can confuse them. */
public final class Column {
    private final String owner;
    private final String name;
    private final boolean isAlwaysNeeded;

    /**
     * @param owner the alias that it is read by, or the empty text
     * @param name what an attribute that holds it is called, if that is free
     */
    public Column(String owner, String name) {
        this(owner, name, false);
    }

    Column(String owner, String name, boolean isAlwaysNeeded) {
        this.isAlwaysNeeded = isAlwaysNeeded;
        this.owner = owner;
        this.name = name;
    }

    boolean isAlwaysNeeded() {
        return isAlwaysNeeded;
    }

    public String owner() {
        return owner;
    }

    public String name() {
        return name;
    }

    @Override
    public String toString() {
        return owner.isEmpty() ? name : owner + "." + name;
    }
}
