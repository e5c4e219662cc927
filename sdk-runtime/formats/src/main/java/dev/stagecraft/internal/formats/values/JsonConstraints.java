package dev.stagecraft.internal.formats.values;

import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.checks.Limit;

/** Holds Jackson's parser to our limits, also inside the fields that are skipped. A string is bounded by its record. */
final class JsonConstraints extends StreamReadConstraints {
    private static final long serialVersionUID = 1;
    private static final int UNLIMITED = -1;

    JsonConstraints() {
        super(
                Limit.NESTING.highest(),
                UNLIMITED,
                Limit.NUMBER_LENGTH.highest(),
                Integer.MAX_VALUE,
                DEFAULT_MAX_NAME_LEN,
                UNLIMITED);
    }

    @Override
    public void validateNestingDepth(int depth) {
        Limit.checkNesting(depth);
    }

    @Override
    public void validateNameLength(int length) {
        if (length > DEFAULT_MAX_NAME_LEN) {
            throw new BadValueException("a key is longer than the limit of " + DEFAULT_MAX_NAME_LEN + " characters");
        }
    }

    @Override
    public void validateIntegerLength(int length) {
        Numbers.checkLength(length);
    }

    @Override
    public void validateFPLength(int length) {
        Numbers.checkLength(length);
    }
}
