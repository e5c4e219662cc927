package dev.stagecraft.api.internal.index;

/** What the annotation processor, which writes a plugin's index, and the loader, which reads it, agree on. */
public final class PluginIndexFormat {
    /** Where the index is in a jar or a folder of classes. It is a properties file in UTF-8. */
    public static final String PATH = "META-INF/stagecraft/index.properties";

    /** The index's {@code api} value: the version of the API that the plugin was compiled against. */
    public static final int API_VERSION = 1;

    private PluginIndexFormat() {}
}
