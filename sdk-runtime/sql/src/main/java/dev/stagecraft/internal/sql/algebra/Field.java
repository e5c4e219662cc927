package dev.stagecraft.internal.sql.algebra;

/**
 * A column under the name that a query gives it.
 *
 * @param isRest whether it holds a source's undeclared fields, and is to stay such
 * @param isNamed false where the name is only made up
 */
public record Field(String name, Column column, boolean isRest, boolean isNamed, int position) {
    public Field(String name, Column column, int position) {
        this(name, column, false, true, position);
    }

    public Field with(Column other) {
        return new Field(name, other, isRest, isNamed, position);
    }
}
