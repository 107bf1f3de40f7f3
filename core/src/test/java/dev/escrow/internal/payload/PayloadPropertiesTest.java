package dev.escrow.internal.payload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.escrow.Metrics;
import dev.escrow.ProfileId;
import dev.escrow.Timings;
import dev.escrow.error.CorruptDataException;
import dev.escrow.internal.client.Monitor;
import dev.escrow.internal.client.StorageClient;
import dev.escrow.internal.codec.SchemaSettings;
import dev.escrow.internal.compression.Compression;
import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Chunk;
import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Payload;
import dev.escrow.internal.runtime.EventLoop;
import dev.escrow.internal.runtime.RandomSource;
import dev.escrow.storage.Condition;
import dev.escrow.storage.InMemoryStorage;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class PayloadPropertiesTest {
  private static final EventLoop LOOP = new EventLoop(null);
  private static final RandomSource RANDOM = new RandomSource(new Random(0));
  private static final ProfileId ALICE = new ProfileId("players", "alice");
  private static final Address ADDRESS = Address.profile(ALICE);

  @Property(tries = 150, seed = "1")
  void anyBytesComeBackFromAnySnapshot(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] snapshot = bytes(random, random.nextInt(1 << random.nextInt(18)));
    byte[] edited = edit(random, snapshot);

    for (byte[] beneath : Arrays.asList(null, snapshot, new byte[0], bytes(random, 100))) {
      assertThat(read(stored(edited, beneath), beneath)).isEqualTo(edited);
    }
  }

  @Property(tries = 100, seed = "2")
  void aPileOfEditsGivesItsLastValueInTurnOrMerged(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] snapshot = bytes(random, random.nextInt(1 << random.nextInt(18)));
    EditReader reader = new EditReader(ALICE, snapshot);
    List<Edit> edits = new ArrayList<>();
    byte[] data = snapshot;
    for (int left = 1 + random.nextInt(40); left > 0; left--) {
      byte[] next = edit(random, random.nextInt(4) == 0 ? rotate(random, data) : data);
      edits.add(reader.read(stored(next, data)));
      data = next;
    }

    assertThat(reader.result()).isEqualTo(data);
    assertThat(read(EditWriter.write(Edit.compose(edits), data), snapshot)).isEqualTo(data);
  }

  @Property(tries = 30, seed = "9")
  void aSmallChangeMakesASmallEditAtAnySize(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] data = bytes(random, 1 << (10 + random.nextInt(12)));

    assertThat(stored(edit(random, data), data)).hasSizeLessThan(100);
  }

  @Example
  void editsThatClaimMoreThanAProfileAreRefused() {
    byte[] zeros = new byte[SchemaSettings.MAX_BYTES / 2 + 1];
    Edit.Builder twice = new Edit.Builder();
    twice.add(0, zeros.length);
    twice.add(0, zeros.length);
    assertThatThrownBy(() -> read(EditWriter.write(twice.build(), zeros), zeros))
        .isInstanceOf(CorruptDataException.class);

    byte[] allLiteral = stored(zeros, new byte[0]);
    EditReader reader = new EditReader(ALICE, zeros);
    reader.read(allLiteral);
    assertThatThrownBy(() -> reader.read(allLiteral)).isInstanceOf(CorruptDataException.class);
  }

  @Property(tries = 12, seed = "3")
  void noFlippedBitOrLostTailGivesOtherData(@ForAll long seed, @ForAll boolean delta) {
    Random random = new Random(seed);
    byte[] snapshot = bytes(random, 1 + random.nextInt(300));
    byte[] data = edit(random, snapshot);
    byte[] dictionary = delta ? snapshot : null;
    byte[] frame = stored(data, dictionary);

    for (int bit = 0; bit < frame.length * 8; bit++) {
      byte[] flipped = frame.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));
      requireCorruptOrUnchanged(flipped, dictionary, data);
    }
    for (int length = 0; length < frame.length; length++) {
      byte[] cut = Arrays.copyOf(frame, length);
      assertThatThrownBy(() -> read(cut, dictionary)).isInstanceOf(CorruptDataException.class);
    }
  }

  @Property(tries = 100, seed = "4")
  void aDeltaOnTheWrongSnapshotGivesNoOtherData(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] snapshot = bytes(random, 5_000);
    byte[] data = edit(random, snapshot);
    byte[] frame = stored(data, snapshot);

    requireCorruptOrUnchanged(frame, edit(random, snapshot), data);
    requireCorruptOrUnchanged(frame, null, data);
  }

  @Property(tries = 300, seed = "5")
  void noiseIsRefusedWithOrWithoutAFramesMagic(@ForAll @Size(max = 64) byte[] noise) {
    requireCorrupt(noise);
    requireCorrupt(ByteBuffer.allocate(4 + noise.length).putInt(0x28B52FFD).put(noise).array());
  }

  @Property(tries = 100, seed = "6")
  void aFrameThatClaimsMoreThanAProfileIsRefusedByItsHeader(
      @ForAll @LongRange(min = SchemaSettings.MAX_BYTES + 1) long claimed) {
    ByteBuffer frame = ByteBuffer.allocate(32).putInt(0x28B52FFD);
    frame.put((byte) 0b1110_0100); // One segment, a checksum, and a size of eight bytes.
    frame.order(ByteOrder.LITTLE_ENDIAN).putLong(claimed);

    assertThatThrownBy(() -> Compression.decompress(ALICE, frame.array(), null))
        .isInstanceOf(CorruptDataException.class)
        .hasMessageContaining("header");
  }

  @Example
  void aRealBombAndAFrameWithNoChecksumAreRefused() {
    requireCorrupt(Compression.compress(new byte[SchemaSettings.MAX_BYTES + 1]));
    requireCorrupt(Zstd.compress(new byte[100]));
  }

  @Property(tries = 60, seed = "8")
  void aDraftComesBackFromItsPatchOnTheData(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] data = bytes(random, random.nextInt(1 << random.nextInt(15)));
    byte[] draft = edit(random, data);

    Packed packed = Packed.against(null, data, null).orElseThrow().patchedTo(draft).orElseThrow();

    assertThat(unpack(client(new InMemoryStorage()), packed.payload())).isEqualTo(draft);
  }

  @Property(tries = 12, seed = "7")
  void aSnapshotNeedsEachOfItsChunksInItsPlace(
      @ForAll long seed, @ForAll @IntRange(max = 2) int victim) {
    Random random = new Random(seed);
    byte[] data = new byte[900_000];
    random.nextBytes(data);
    InMemoryStorage table = new InMemoryStorage();
    StorageClient client = client(table);
    Payload payload = store(client, table, data);
    List<Item> chunks = table.list(ADDRESS.partition(), Chunk.PREFIX).join();
    assertThat(chunks).hasSize(3);
    assertThat(unpack(client, payload)).isEqualTo(data);

    Item chunk = chunks.get(victim);
    Item swapped = new Item(chunk.key(), chunk.version(), chunks.get((victim + 1) % 3).fields());
    table.write(swapped, Condition.exactly(chunk.version())).join();
    assertThatThrownBy(() -> unpack(client, payload))
        .hasCauseInstanceOf(CorruptDataException.class);

    table.delete(chunk.key(), chunk.version()).join();
    assertThatThrownBy(() -> unpack(client, payload))
        .hasCauseInstanceOf(CorruptDataException.class);
  }

  private static StorageClient client(InMemoryStorage table) {
    return new StorageClient(
        table, LOOP, RANDOM, new Monitor(LOOP, new Metrics() {}), Timings.defaults(), 4);
  }

  private static Payload store(StorageClient client, InMemoryStorage table, byte[] data) {
    Head head = Head.created(ADDRESS, 1, null);
    Payload payload =
        LOOP.submit(() -> new Chunks(LOOP, client, RANDOM, head).seal(null, () -> data, client))
            .join()
            .stack()
            .under(null);
    Content content = new Content(List.of(), List.of(), payload, null, null);
    table.write(head.with(content).toItem(), Condition.ABSENT).join();
    return payload;
  }

  private static byte[] unpack(StorageClient client, Payload payload) {
    Unpacker unpacker = new Unpacker(LOOP, ADDRESS, client);
    return LOOP.submit(() -> unpacker.unpack(payload, List.of())).join().get().bytes();
  }

  /** An edit, or a whole frame if nothing is beneath. */
  private static byte[] stored(byte[] data, byte[] beneath) {
    return beneath == null
        ? Compression.compress(data)
        : EditWriter.write(Differ.between(beneath, data), data);
  }

  private static byte[] read(byte[] stored, byte[] beneath) {
    LayerStack stack =
        beneath == null
            ? null
            : new LayerStack(new LayerStack.Snapshot("id", 1, 0, 0), List.of(), beneath);
    return Packed.unpack(ALICE, new Payload(null, 0, new Value.Bytes(stored), null), stack);
  }

  private static byte[] rotate(Random random, byte[] bytes) {
    int cut = random.nextInt(bytes.length + 1);
    return ByteBuffer.allocate(bytes.length)
        .put(bytes, cut, bytes.length - cut)
        .put(bytes, 0, cut)
        .array();
  }

  private static void requireCorrupt(byte[] frame) {
    assertThatThrownBy(() -> Compression.decompress(ALICE, frame, null))
        .isInstanceOf(CorruptDataException.class);
  }

  private static void requireCorruptOrUnchanged(byte[] frame, byte[] dictionary, byte[] data) {
    try {
      assertThat(read(frame, dictionary)).isEqualTo(data);
    } catch (CorruptDataException refused) {
      assertThat(refused.profile()).contains(ALICE);
    }
  }

  /** From an alphabet of any size, so some compress well and some not at all. */
  private static byte[] bytes(Random random, int length) {
    int alphabet = 1 << random.nextInt(9);
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) random.nextInt(alphabet);
    }
    return bytes;
  }

  /** Replaces a short stretch with another. */
  private static byte[] edit(Random random, byte[] bytes) {
    int from = random.nextInt(bytes.length + 1);
    int to = Math.min(bytes.length, from + random.nextInt(40));
    byte[] inserted = bytes(random, random.nextInt(40));
    return ByteBuffer.allocate(bytes.length - (to - from) + inserted.length)
        .put(bytes, 0, from)
        .put(inserted)
        .put(bytes, to, bytes.length - to)
        .array();
  }
}
