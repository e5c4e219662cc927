package dev.stagecraft.api;

import org.jspecify.annotations.Nullable;

/** What is never guessed about a text file. Without its part of this, text that leaves a doubt is refused. */
public final class TextStyle {
    /** UTF-8, with only the spellings that can mean one thing. */
    public static final TextStyle PLAIN = new TextStyle(null, null, null, null, null, null);

    private final @Nullable String encoding;
    private final @Nullable DateOrder dateOrder;
    private final @Nullable DecimalMark decimalMark;
    private final @Nullable String quote;
    private final @Nullable String escape;
    private final @Nullable String nullMarker;

    private TextStyle(
            @Nullable String encoding,
            @Nullable DateOrder dateOrder,
            @Nullable DecimalMark decimalMark,
            @Nullable String quote,
            @Nullable String escape,
            @Nullable String nullMarker) {
        this.encoding = encoding;
        this.dateOrder = dateOrder;
        this.decimalMark = decimalMark;
        this.quote = quote;
        this.escape = escape;
        this.nullMarker = nullMarker;
    }

    /** This style in a charset such as {@code windows-1252}, or in UTF-8 for null. */
    public TextStyle withEncoding(@Nullable String charset) {
        return new TextStyle(charset, dateOrder, decimalMark, quote, escape, nullMarker);
    }

    /** This style with an order for dates that have the year last. */
    public TextStyle withDateOrder(@Nullable DateOrder order) {
        return new TextStyle(encoding, order, decimalMark, quote, escape, nullMarker);
    }

    /** This style with a mark for numbers in text. */
    public TextStyle withDecimalMark(@Nullable DecimalMark mark) {
        return new TextStyle(encoding, dateOrder, mark, quote, escape, nullMarker);
    }

    /**
     * This style for CSV as a database exports it. Each part may be {@code none}, or null to leave it unstated.
     *
     * @param quote the character that encloses a cell; unstated, the double quote
     * @param escape the character that escapes inside quotes, or anywhere if the quote is {@code none}
     * @param nullMarker the cell without quotes that means null
     */
    public TextStyle withCsvSyntax(@Nullable String quote, @Nullable String escape, @Nullable String nullMarker) {
        return new TextStyle(encoding, dateOrder, decimalMark, quote, escape, nullMarker);
    }

    /** The charset's name, or null for UTF-8. */
    public @Nullable String getEncoding() {
        return encoding;
    }

    /** The order of day and month, or null if none was named. */
    public @Nullable DateOrder getDateOrder() {
        return dateOrder;
    }

    /** The decimal mark, or null if none was named. */
    public @Nullable DecimalMark getDecimalMark() {
        return decimalMark;
    }

    /** The quote of CSV, or null if it is unstated. */
    public @Nullable String getQuote() {
        return quote;
    }

    /** The escape of CSV, or null if it is unstated. */
    public @Nullable String getEscape() {
        return escape;
    }

    /** The null marker of CSV, or null if it is unstated. */
    public @Nullable String getNullMarker() {
        return nullMarker;
    }
}
