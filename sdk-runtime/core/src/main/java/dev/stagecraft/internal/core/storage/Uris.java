package dev.stagecraft.internal.core.storage;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.secrets.Redaction;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** Speaks of URIs in messages. */
public final class Uris {
    private Uris() {}

    /** A local file as its path, and anything else without its credentials. */
    public static String show(URI uri) {
        if (uri.getPath() == null) {
            return Redaction.show("", uri.toString());
        }
        if ("file".equals(uri.getScheme())) {
            return uri.getPath();
        }
        String authority = requireNonNullElse(uri.getAuthority(), "");
        return uri.getScheme() + "://" + authority.substring(authority.lastIndexOf('@') + 1) + uri.getPath();
    }

    public static String fileName(URI uri) {
        String path = requireNonNullElse(uri.getPath(), uri.getSchemeSpecificPart());
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** For a file that is not there, with the nearest name in its folder. */
    public static ConfigurationException missing(URI file, Storage storage) {
        URI folder = file.resolve(".");
        List<String> siblings = storage.find(folder)
                        .filter(Storage.Entry::folder)
                        .isPresent()
                ? storage.children(folder).stream().map(Storage.Entry::name).toList()
                : List.of();
        return new ConfigurationException("the file " + show(file) + " does not exist"
                + Names.nearest(fileName(file), siblings)
                        .map(near -> "; did you mean \"" + near + "\"?")
                        .orElse(""));
    }

    /** For a file that opened, and then could not be read to its end. */
    public static TransientException brokenRead(URI file, IOException cause) {
        return new TransientException("reading " + show(file) + " failed: " + cause.getMessage(), cause);
    }
}
