package dev.stagecraft.internal.formats.avro;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Loads each key once. Callers who arrive meanwhile share the result or the failure, and a failure is not kept. */
public final class OnceCache<K, V> {
    private final Map<K, CompletableFuture<V>> entries = new ConcurrentHashMap<>();

    public V get(K key, Function<K, V> loader) {
        CompletableFuture<V> entry = entries.get(key);
        if (entry == null) {
            CompletableFuture<V> mine = new CompletableFuture<>();
            entry = entries.putIfAbsent(key, mine);
            if (entry == null) {
                return load(key, loader, mine);
            }
        }
        try {
            return entry.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException shared ? shared : e;
        }
    }

    private V load(K key, Function<K, V> loader, CompletableFuture<V> entry) {
        try {
            V value = loader.apply(key);
            entry.complete(value);
            return value;
        } catch (RuntimeException | Error e) {
            entries.remove(key);
            entry.completeExceptionally(e);
            throw e;
        }
    }
}
