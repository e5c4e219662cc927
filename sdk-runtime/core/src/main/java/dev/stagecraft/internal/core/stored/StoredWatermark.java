package dev.stagecraft.internal.core.stored;

/**
 * A watermark as it crosses a shuffle, and as its receiver keeps it.
 *
 * @param sender the task that it speaks for
 * @param time in nanoseconds
 */
public record StoredWatermark(String sender, long time) {
    public static StoredWatermark read(byte[] bytes) {
        Unpacker in = Unpacker.versioned(StoredForm.WATERMARK, bytes);
        return new StoredWatermark(in.text(), in.number());
    }

    public byte[] toBytes() {
        return Packer.versioned(StoredForm.WATERMARK).text(sender).number(time).toBytes();
    }
}
