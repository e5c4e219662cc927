package dev.stagecraft.internal.formats.values;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Predicate;

/** The English names of a zone, which tell apart the two hours that it repeats. Java's own reading of one may be another zone's. */
public enum ZoneNames {
    SHORT("z"),
    LONG("zzzz");

    private final DateTimeFormatter names;

    ZoneNames(String pattern) {
        this.names = DateTimeFormatter.ofPattern(pattern, Locale.US);
    }

    /** @param isGiven whether a name is the one in the text */
    public ZonedDateTime moment(LocalDateTime local, ZoneId zone, Predicate<String> isGiven, String text) {
        return zone.getRules().getValidOffsets(local).stream()
                .map(offset -> ZonedDateTime.ofStrict(local, offset, zone))
                .filter(time -> isGiven.test(names.format(time)))
                .findFirst()
                .orElseThrow(() -> Mismatch.of(
                        "the name that %s has at that time, %s".formatted(zone, names.format(local.atZone(zone))),
                        text));
    }
}
