package dev.escrow.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.ProfileId;
import dev.escrow.internal.text.Texts;
import dev.escrow.storage.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KeyPropertiesTest {
  @Property(tries = 20, seed = "1")
  void differentThingsNeverShareAKey(@ForAll long seed) {
    Records records = new Records(seed);
    Map<Key, Object> owners = new HashMap<>();
    for (int i = 0; i < 500; i++) {
      Address address = records.address();
      String id = records.text();
      Map<Key, Object> keys =
          Map.of(
              address.headKey(), address,
              Chunk.key(address, "s1", 11), List.of(address, "s1", 11),
              Chunk.key(address, "s11", 1), List.of(address, "s11", 1),
              new Waiter(address, "server", "s1", 0, false).toItem().key(),
                  List.of(address, "waiter"),
              Journal.key(Journal.partitionOfTransaction(id)), List.of(id, "transaction"),
              Journal.key(Journal.partitionOfReceipt(id)), List.of(id, "receipt"));
      keys.forEach(
          (key, owner) -> assertThat(owners.computeIfAbsent(key, free -> owner)).isEqualTo(owner));
    }
  }

  @Property(tries = 500, seed = "2")
  void aPartitionGivesBackItsAddressAndNothingElse(@ForAll long seed) {
    Records records = new Records(seed);
    Address address = records.address();

    assertThat(Address.parse(address.partition())).contains(address);
    assertThat(Journal.isJournal(address.partition())).isFalse();
    assertThat(Address.parse(Journal.partitionOfTransaction(records.text()))).isEmpty();
    assertThat(Address.parse(Beat.partition(records.text()))).isEmpty();
    assertThat(Chunk.snapshotOf(Chunk.key(address, "snapshot", 12))).contains("snapshot");
    assertThat(Chunk.snapshotOf(address.headKey())).isEmpty();
  }

  @Property(tries = 500, seed = "3")
  void aStoresPrefixMatchesOnlyItsOwnProfiles(@ForAll long seed) {
    Records records = new Records(seed);
    Address address = records.address();
    String store = records.address().id().store();

    assertThat(address.partition().startsWith(Address.profilesOf(store)))
        .isEqualTo(!address.inbox() && address.id().store().equals(store));
  }

  @Property(tries = 500, seed = "4")
  void theOrderOfLockingIsTotalAndPutsInboxesLast(@ForAll long seed) {
    Records records = new Records(seed);
    Address one = records.address();
    Address other = records.address();

    assertThat(one.compareTo(other) == 0).isEqualTo(one.equals(other));
    assertThat(Address.profile(one.id())).isLessThan(Address.inboxOf(other.id()));
  }

  @Example
  void theLongestKeyAndIdFitAPartitionKey() {
    String longest = "🗡".repeat(Texts.MAX_CHARACTERS);
    Address address = Address.profile(new ProfileId("s".repeat(64), longest));

    assertThat(address.partition().getBytes(UTF_8)).hasSizeLessThanOrEqualTo(2048);
    assertThat(Journal.partitionOfReceipt(longest)).hasSizeLessThan(40);
  }
}
