package dev.stagecraft.internal.sql.syntax;

import java.util.Locale;
import org.antlr.v4.runtime.Token;

/** Whose spelling a query has. Values mean what they do here in each, and what would silently differ is refused. */
public enum Dialect {
    STAGECRAFT,
    KSQL,
    LENSES;

    /** A name as it stands in results. ksqlDB keeps the letter case only of one in quotes. */
    public String spell(Token name) {
        String text = QuerySyntax.unquote(name);
        return this == KSQL && text.equals(name.getText()) ? text.toUpperCase(Locale.ROOT) : text;
    }
}
