package dev.stagecraft.internal.formats.files;

/** What an empty CSV cell without quotes is, where text is wanted. With quotes it is always empty text. */
public enum EmptyCells {
    /** Null, as PostgreSQL's COPY means it. */
    NULL,
    /** Empty text. */
    TEXT
}
