package dev.escrow.internal.format;

import dev.escrow.ProfileId;
import dev.escrow.internal.diff.ChangeLog;
import dev.escrow.storage.Item;
import dev.escrow.storage.Value;
import dev.escrow.storage.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes records of every kind from a seed, out of text that is full of separators. */
final class Records {
  /** A record as it is stored, how to read it, and what that must give. */
  record Sample(Item item, Function<Item, Object> parse, Object expected) {}

  private static final List<String> PIECES =
      List.of(
          "#", "#", " ", "a", "A", "head", "profile#", "wait#", "\0", "\n", "é", "e\u0301", "🗡");

  private final Random random;

  Records(long seed) {
    this.random = new Random(seed);
  }

  List<Sample> oneOfEach() {
    Address address = address();
    Head head = head(address);
    HolderRequest request =
        new HolderRequest(pick(List.of(HolderRequest.Kind.values())), address, token());
    Waiter waiter = new Waiter(address, text(), token(), number(), random.nextBoolean());
    Version beat = version();
    Value.Bytes bytes = bytes();
    Link link = link();
    Entry entry = entry();
    Item ruledOut = Journal.ruleOut(link, number(), entry.time()).applyTo(null);
    return List.of(
        new Sample(head.toItem(), item -> Head.parse(address, item), head),
        new Sample(
            request.toItem(token(), number()), item -> HolderRequest.parse(item).get(0), request),
        new Sample(waiter.toItem(), item -> Waiter.parse(address, item), waiter),
        new Sample(Beat.item(token(), beat, Duration.ofSeconds(6)), Beat::versionOf, beat),
        new Sample(
            Chunk.item(Chunk.key(address, token(), 0), number(), bytes.array()),
            item -> new Value.Bytes(Chunk.bytes(address, item)),
            bytes),
        new Sample(
            Journal.commit(link, entry, number()).applyTo(null),
            item -> Journal.parse(item, null),
            new Journal(link.attempt(), entry, entry.time(), List.of())),
        new Sample(
            ruledOut,
            item -> Journal.parse(item, null),
            new Journal(null, null, entry.time(), List.of(link.attempt()))));
  }

  /** Few enough stores and pieces that near misses are common. */
  Address address() {
    String store = pick(List.of("a", "a.a", "A", "head", "profile"));
    return new Address(new ProfileId(store, text()), random.nextBoolean());
  }

  String text() {
    return Stream.generate(() -> pick(PIECES))
        .limit(1 + random.nextInt(3))
        .collect(Collectors.joining());
  }

  private Head head(Address address) {
    Lock.Lease lease =
        maybe(
            () ->
                new Lock.Lease(
                    Duration.ofMillis(number()),
                    Duration.ofMillis(number()),
                    random.nextBoolean()));
    Payload data = payload();
    Payload draft = random.nextBoolean() ? data.withPatch(bytes()) : payload();
    Content.Pending pending =
        maybe(
            () ->
                random.nextInt(4) == 0
                    ? new Content.Pending(
                        link(),
                        some(this::text),
                        List.of(),
                        null,
                        new Tombstone(Instant.EPOCH, null, Tombstone.Cause.DELETED),
                        Map.of())
                    : new Content.Pending(
                        link(), some(this::text), some(this::text), draft, null, attributes()));
    Content empty =
        random.nextBoolean()
            ? Content.EMPTY.withOwners(some(this::text))
            : Content.erased(
                new Tombstone(
                    Instant.ofEpochMilli(number()), 7L, pick(List.of(Tombstone.Cause.values()))));
    Content content =
        random.nextInt(5) == 0
            ? empty.withPending(pending)
            : new Content(some(this::text), some(this::text), data, maybe(this::link), pending)
                .withAttributes(attributes());
    return new Head(
        address,
        version(),
        maybe(() -> new Lock(text(), token(), lease, random.nextBoolean())),
        maybe(this::version),
        content,
        random.nextBoolean(),
        maybe(this::token),
        random.nextBoolean()
            ? Stamps.NONE
            : Stamps.UNKNOWN.plus(random.nextLong()).aged().plus(random.nextLong()));
  }

  private Map<String, Value> attributes() {
    return random.nextBoolean()
        ? Map.of()
        : Map.of(
            "game.level", new Value.Whole(random.nextLong()), "game.name", new Value.Text(text()));
  }

  private Entry entry() {
    Supplier<Entry.Member> member =
        () ->
            new Entry.Member(
                maybe(this::address),
                random.nextBoolean(),
                some(this::text),
                maybe(this::link),
                ChangeLog.ABSENT,
                List.of(Entry.Event.values()).get(random.nextInt(Entry.Event.values().length)));
    return new Entry(
        maybe(this::text), Instant.ofEpochMilli(number()), maybe(this::text), some(member));
  }

  private Payload payload() {
    return random.nextBoolean()
        ? new Payload(null, 0, bytes(), maybe(this::bytes))
        : new Payload(
            token(),
            1 + random.nextInt(16),
            some(this::run),
            maybe(this::bytes),
            maybe(this::bytes));
  }

  private Payload.Run run() {
    byte[] id = new byte[9];
    random.nextBytes(id);
    return new Payload.Run(Base64.getUrlEncoder().encodeToString(id), 1 + random.nextInt(40));
  }

  private Link link() {
    return new Link(
        random.nextBoolean()
            ? Journal.partitionOfTransaction(text())
            : Journal.partitionOfReceipt(text()),
        token());
  }

  private Version version() {
    return new Version(number(), number());
  }

  private long number() {
    return random.nextLong() >>> (2 + random.nextInt(62));
  }

  private String token() {
    return Long.toString(number(), Character.MAX_RADIX);
  }

  private Value.Bytes bytes() {
    byte[] bytes = new byte[1 + random.nextInt(20)];
    random.nextBytes(bytes);
    return new Value.Bytes(bytes);
  }

  private <E> E maybe(Supplier<E> element) {
    return random.nextBoolean() ? element.get() : null;
  }

  private <E> List<E> some(Supplier<E> element) {
    return Stream.generate(element).limit(random.nextInt(4)).toList();
  }

  private <E> E pick(List<E> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
