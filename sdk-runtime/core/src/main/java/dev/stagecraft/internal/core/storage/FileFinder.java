package dev.stagecraft.internal.core.storage;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Finds the files that a file, a folder or a glob stands for, in the order of their names. */
public final class FileFinder {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    /** In shells and build tools this also stands for no folder, where the JDK wants one. Braces cannot be nested. */
    private static final Pattern ANY_FOLDERS = Pattern.compile("(?<=^|/)\\*\\*/(?![^{]*})");

    private final Storage storage;

    public FileFinder(Storage storage) {
        this.storage = storage;
    }

    /** At least one file. Within folders, names that start with a dot or an underscore are not data, as in Hadoop. */
    public List<URI> find(URI location) {
        Optional<Storage.Entry> exact = storage.find(location);
        Matcher wildcard = WILDCARD.matcher(requireNonNullElse(location.getPath(), ""));
        List<URI> files = new ArrayList<>();
        if (exact.isPresent()) {
            addAll(exact.get(), files);
        } else if (wildcard.find()) {
            addMatches(location, location.getPath().lastIndexOf('/', wildcard.start()) + 1, files);
        } else {
            throw Uris.missing(location, storage);
        }
        if (files.isEmpty()) {
            throw new ConfigurationException("there are no files at " + Uris.show(location));
        }
        return files;
    }

    private void addAll(Storage.Entry entry, List<URI> files) {
        if (entry.folder()) {
            visibleChildren(entry).forEach(child -> addAll(child, files));
        } else {
            files.add(entry.uri());
        }
    }

    private void addMatches(URI location, int globStart, List<URI> files) {
        String glob = location.getPath().substring(globStart);
        long depth = glob.contains("**")
                ? Long.MAX_VALUE
                : glob.chars().filter(c -> c == '/').count();
        try {
            PathMatcher matcher = FileSystems.getDefault()
                    .getPathMatcher("glob:" + ANY_FOLDERS.matcher(glob).replaceAll("{**/,}"));
            storage.find(location.resolve(OptionScalars.toUri(location.getPath().substring(0, globStart))))
                    .ifPresent(root -> addMatches(root, Path.of(""), matcher, depth, files));
        } catch (PatternSyntaxException e) {
            throw new ConfigurationException("malformed glob \"" + glob + "\": " + e.getDescription());
        }
    }

    private void addMatches(Storage.Entry folder, Path relative, PathMatcher matcher, long depth, List<URI> files) {
        for (Storage.Entry child : visibleChildren(folder)) {
            Path path = relative.resolve(child.name());
            if (matcher.matches(path)) {
                addAll(child, files);
            } else if (child.folder() && depth > 0) {
                addMatches(child, path, matcher, depth - 1, files);
            }
        }
    }

    private List<Storage.Entry> visibleChildren(Storage.Entry folder) {
        return storage.children(folder.uri()).stream()
                .filter(child -> !child.name().startsWith(".") && !child.name().startsWith("_"))
                .sorted(Comparator.comparing(Storage.Entry::name))
                .toList();
    }
}
