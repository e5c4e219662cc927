package dev.stagecraft.internal.core.plugins;

import java.util.List;

/**
 * A stage, a source or a format as the index describes it.
 *
 * @param freeOptions whether it declares no options, and takes any
 */
public record StageDeclaration(
        String name,
        String className,
        String description,
        String doc,
        String inputSpec,
        String outputSpec,
        boolean seesDeletes,
        boolean freeOptions,
        List<OptionDeclaration> options) {}
