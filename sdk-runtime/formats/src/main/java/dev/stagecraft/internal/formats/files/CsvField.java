package dev.stagecraft.internal.formats.files;

/**
 * A cell as it stands in the file.
 *
 * @param written without the quotes around it, but with its escapes and doubled quotes
 */
record CsvField(String written, boolean quoted) {}
