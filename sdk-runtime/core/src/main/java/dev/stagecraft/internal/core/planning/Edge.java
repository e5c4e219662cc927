package dev.stagecraft.internal.core.planning;

/**
 * One output of one step.
 *
 * @param output {@link #MAIN}, or a name
 */
public record Edge(String step, String output) {
    public static final String MAIN = "";

    /** The name of the output that leads to a further part of a step, which no pipeline can spell. */
    static String toPart(String part) {
        return "(" + part + ")";
    }

    static Edge ofSource(String id, boolean isTable) {
        return new Edge(id, isTable ? toPart("rows") : MAIN);
    }

    /** Whether pipelines and tests can name it. */
    public boolean isPublic() {
        return !output.startsWith("(");
    }

    /** Reads {@code step} or {@code step.output}. */
    public static Edge parse(String text) {
        int dot = text.indexOf('.');
        return dot < 0 ? new Edge(text, MAIN) : new Edge(text.substring(0, dot), text.substring(dot + 1));
    }

    @Override
    public String toString() {
        return output.equals(MAIN) ? step : step + "." + output;
    }
}
