package dev.stagecraft.schemaformats.internal;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import java.net.URI;
import java.net.URISyntaxException;

/** The addresses of files that a schema file names. */
public final class RelativeFiles {
    private RelativeFiles() {}

    /** It also serves {@code classpath:a/b}, against which {@link URI#resolve} resolves nothing. */
    public static URI beside(URI file, String path) {
        try {
            URI base =
                    file.isOpaque() ? new URI(file.getScheme(), null, "/" + file.getSchemeSpecificPart(), null) : file;
            return base.resolve(new URI(null, null, "./" + path, null));
        } catch (URISyntaxException e) {
            throw new ConfigurationException(nameOf(file) + " names \"" + path + "\", which is no path", e);
        }
    }

    /** For messages, which must not show a password in the address. */
    public static String nameOf(URI file) {
        return requireNonNullElse(file.getPath(), file.getSchemeSpecificPart()).replaceFirst(".*/", "");
    }
}
