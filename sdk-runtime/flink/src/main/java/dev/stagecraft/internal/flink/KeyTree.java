package dev.stagecraft.internal.flink;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a sorted map, as a B+ tree in a map that has no order, which is all that Flink offers. A node goes when it is
 * empty, and is never merged with another.
 */
final class KeyTree {
    /** Where the nodes are kept, by number. */
    interface Nodes {
        byte @Nullable [] get(long number) throws Exception;

        /** @param node null to delete */
        void put(long number, byte @Nullable [] node) throws Exception;
    }

    private static final int MOST_KEYS = 64;
    private static final long ROOT = 0;

    /** Holds the highest number so far. */
    private static final long COUNTER = -1;

    /** @param children none in a leaf; otherwise one for each key, below which only the first child has any */
    private record Node(List<byte[]> keys, List<Long> children) {
        boolean isLeaf() {
            return children.isEmpty();
        }

        int search(byte[] key) {
            return Collections.binarySearch(keys, key, Arrays::compareUnsigned);
        }

        /** The first key bounds nothing, so it is left out of the search. */
        int childFor(byte[] key) {
            int found = Collections.binarySearch(keys.subList(1, keys.size()), key, Arrays::compareUnsigned);
            return found >= 0 ? found + 1 : -found - 1;
        }

        /** Takes its upper half away. */
        Node split() {
            List<byte[]> upperKeys = keys.subList(keys.size() / 2, keys.size());
            List<Long> upperChildren = children.subList(children.size() / 2, children.size());
            Node upper = new Node(new ArrayList<>(upperKeys), new ArrayList<>(upperChildren));
            upperKeys.clear();
            upperChildren.clear();
            return upper;
        }
    }

    private final Nodes nodes;

    KeyTree(Nodes nodes) {
        this.nodes = nodes;
    }

    void add(byte[] key) throws Exception {
        Node root = read(ROOT);
        if (!add(root, key)) {
            return;
        }
        if (root.keys().size() > MOST_KEYS) {
            Node upper = root.split();
            root = new Node(List.of(root.keys().get(0), upper.keys().get(0)), List.of(create(root), create(upper)));
        }
        write(ROOT, root);
    }

    /** Says whether the node has changed; its parent then writes it. */
    private boolean add(Node node, byte[] key) throws Exception {
        if (node.isLeaf()) {
            int found = node.search(key);
            if (found < 0) {
                node.keys().add(-found - 1, key);
            }
            return found < 0;
        }
        int index = node.childFor(key);
        Node child = read(node.children().get(index));
        if (!add(child, key)) {
            return false;
        }
        boolean splits = child.keys().size() > MOST_KEYS;
        if (splits) {
            Node upper = child.split();
            node.keys().add(index + 1, upper.keys().get(0));
            node.children().add(index + 1, create(upper));
        }
        write(node.children().get(index), child);
        return splits;
    }

    void remove(byte[] key) throws Exception {
        if (remove(ROOT, key)) {
            nodes.put(COUNTER, null);
        }
    }

    /** Says whether the node is gone. */
    private boolean remove(long number, byte[] key) throws Exception {
        Node node = read(number);
        int index = node.isLeaf() ? node.search(key) : node.childFor(key);
        if (node.isLeaf() ? index < 0 : !remove(node.children().get(index), key)) {
            return false;
        }
        node.keys().remove(index);
        if (!node.isLeaf()) {
            node.children().remove(index);
        }
        write(number, node);
        return node.keys().isEmpty();
    }

    List<byte[]> after(byte[] key, int limit) throws Exception {
        List<byte[]> found = new ArrayList<>();
        collect(ROOT, key, limit, found);
        return found;
    }

    private void collect(long number, byte[] after, int limit, List<byte[]> found) throws Exception {
        Node node = read(number);
        int first = node.isLeaf() ? Math.abs(node.search(after) + 1) : node.childFor(after);
        for (int i = first; i < node.keys().size() && found.size() < limit; i++) {
            if (node.isLeaf()) {
                found.add(node.keys().get(i));
            } else {
                collect(node.children().get(i), after, limit, found);
            }
        }
    }

    private long create(Node node) throws Exception {
        byte[] last = nodes.get(COUNTER);
        long number = (last == null
                        ? ROOT
                        : Unpacker.versioned(StoredForm.INDEX_NODE, last).number())
                + 1;
        nodes.put(
                COUNTER, Packer.versioned(StoredForm.INDEX_NODE).number(number).toBytes());
        write(number, node);
        return number;
    }

    private Node read(long number) throws Exception {
        byte[] stored = nodes.get(number);
        if (stored == null) {
            return new Node(new ArrayList<>(), new ArrayList<>());
        }
        Unpacker in = Unpacker.versioned(StoredForm.INDEX_NODE, stored);
        return new Node(in.list(() -> requireNonNull(in.bytesOrNull())), in.list(in::number));
    }

    private void write(long number, Node node) throws Exception {
        Packer out = Packer.versioned(StoredForm.INDEX_NODE);
        nodes.put(
                number,
                node.keys().isEmpty()
                        ? null
                        : out.list(node.keys(), out::value)
                                .list(node.children(), out::number)
                                .toBytes());
    }
}
