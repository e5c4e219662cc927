package dev.stagecraft.stages.internal.jdbc;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fewest changes that have the effect of a run of them, provided that the deletes come first. Each kind is in key order. */
final class NetChanges {
    private final Map<List<@Nullable Object>, Change> rowDeletes = new TreeMap<>(Change.KEY_ORDER);
    private final Map<List<@Nullable Object>, Change> ownerDeletes = new TreeMap<>(Change.KEY_ORDER);
    private final Map<List<@Nullable Object>, Change> upserts = new TreeMap<>(Change.KEY_ORDER);
    private final Set<List<Integer>> ownerColumns = new HashSet<>();
    private final List<Integer> keyPositions;

    NetChanges(List<Change> inOrder, List<Integer> keyPositions) {
        this.keyPositions = keyPositions;
        for (int i = inOrder.size() - 1; i >= 0; i--) {
            addEarlier(inOrder.get(i));
        }
    }

    private void addEarlier(Change change) {
        if (rowDeletes.containsKey(change.key()) || isDeletedByOwner(change)) {
            return;
        }
        Change later = upserts.get(change.key());
        if (change.deletesSeveral()) {
            ownerDeletes.put(change.key(), change);
            ownerColumns.add(change.given());
        } else if (later == null) {
            (change.delete() ? rowDeletes : upserts).put(change.key(), change);
        } else if (later.isPartial() && change.delete()) {
            rowDeletes.put(change.key(), change);
        } else if (later.isPartial()) {
            upserts.put(change.key(), later.over(change));
        }
    }

    private boolean isDeletedByOwner(Change change) {
        for (List<Integer> matched : ownerColumns) {
            List<@Nullable Object> owner = new ArrayList<>();
            for (int part = 0; part < keyPositions.size(); part++) {
                owner.add(
                        matched.contains(keyPositions.get(part)) ? change.key().get(part) : null);
            }
            if (ownerDeletes.containsKey(owner)) {
                return true;
            }
        }
        return false;
    }

    /**
     * What to commit together, in order. Deletes of rows go alone: in one transaction with the upserts, two writers
     * could each hold a row that the other needs. An owner's rows are replaced at once, so that nobody sees it without.
     */
    List<List<Change>> transactions() {
        return Stream.of(
                        List.copyOf(rowDeletes.values()),
                        Stream.concat(ownerDeletes.values().stream(), upserts.values().stream())
                                .toList())
                .filter(changes -> !changes.isEmpty())
                .toList();
    }
}
