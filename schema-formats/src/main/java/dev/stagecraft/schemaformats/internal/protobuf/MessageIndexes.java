package dev.stagecraft.schemaformats.internal.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * What Confluent puts between a schema's id and the data: the path to the message's type in its file, as a count and
 * then that many positions, all zigzag varints. A count of 0 stands for the file's first type.
 */
final class MessageIndexes {
    private MessageIndexes() {}

    static byte[] of(Descriptor type) {
        Deque<Integer> path = new ArrayDeque<>();
        for (Descriptor step = type; step != null; step = step.getContainingType()) {
            path.push(step.getIndex());
        }
        if (path.size() > 1 || type.getIndex() > 0) {
            path.push(path.size());
        }
        byte[] bytes = new byte
                [path.stream()
                        .mapToInt(CodedOutputStream::computeSInt32SizeNoTag)
                        .sum()];
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        try {
            for (int number : path) {
                out.writeSInt32NoTag(number);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }

    /** Hands what follows the indexes to the reader of the type that they name. */
    static Codec.Reader reader(FileDescriptor file, Function<Descriptor, Codec.Reader> compile) {
        Map<Descriptor, Codec.Reader> readers = new ConcurrentHashMap<>();
        return bytes -> {
            CodedInputStream in = CodedInputStream.newInstance(bytes);
            Descriptor type = read(in, file);
            return readers.computeIfAbsent(type, compile)
                    .read(Arrays.copyOfRange(bytes, in.getTotalBytesRead(), bytes.length));
        };
    }

    private static Descriptor read(CodedInputStream in, FileDescriptor file) {
        int count = next(in);
        if (count < 0) {
            throw new BadValueException(
                    "the count of message indexes is " + count
                            + "; the producer may write them without zigzag, as Confluent's Python client does with use.deprecated.format");
        }
        List<Integer> path = new ArrayList<>();
        List<Descriptor> choices = file.getMessageTypes();
        while (true) {
            int index = count == 0 ? 0 : next(in);
            path.add(index);
            if (index < 0
                    || index >= choices.size()
                    || choices.get(index).getOptions().getMapEntry()) {
                throw new BadValueException("its schema has no message at the indexes " + path
                        + "; they must follow the schema's id, as Confluent's serializers write them");
            }
            if (path.size() >= count) {
                return choices.get(index);
            }
            choices = choices.get(index).getNestedTypes();
        }
    }

    private static int next(CodedInputStream in) {
        try {
            return in.readSInt32();
        } catch (IOException e) {
            throw new BadValueException("the message indexes after the schema's id are cut off or malformed");
        }
    }
}
