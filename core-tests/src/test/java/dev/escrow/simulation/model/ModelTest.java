package dev.escrow.simulation.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.Outcome;
import dev.escrow.ProfileId;
import dev.escrow.simulation.model.Violation.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The checker must excuse what is not promised, and nothing else. */
class ModelTest {
  private static final ProfileId ANN = new ProfileId("players", "ann");
  private static final ProfileId BOB = new ProfileId("players", "bob");

  private final List<Kind> found = new ArrayList<>();
  private final Model model = new Model(violation -> found.add(violation.kind()));

  @Test
  void anUnsavedUpdateMayVanish() {
    add(model.begin(Change.Kind.UPDATE), ANN, Wallet.TEMPLATE, 5);

    model.finish(Map.of(ANN, Wallet.TEMPLATE));

    assertThat(found).isEmpty();
  }

  @Test
  void anUpdateThatACommittedTradeReadMayNotVanish() {
    Wallet rich = add(model.begin(Change.Kind.UPDATE), ANN, Wallet.TEMPLATE, 5);
    Change trade = trade("offer");
    model.read(trade, ANN, rich);
    model.ended(trade, new Outcome.Committed("offer"));

    model.observed(ANN, model.now(), Wallet.TEMPLATE);

    assertThat(found).containsExactly(Kind.STALE_READ);
  }

  @Test
  void halfOfAnUnansweredTradeIsFound() {
    Change trade = trade("offer");
    add(trade, ANN, Wallet.TEMPLATE, -30);
    Wallet paid = add(trade, BOB, Wallet.TEMPLATE, 30);

    model.finish(Map.of(ANN, Wallet.TEMPLATE, BOB, paid));

    assertThat(found).contains(Kind.STALE_READ, Kind.NOT_CONSERVED);
  }

  @Test
  void anEarlierRunOfAFunctionMayNotApply() {
    Change first = model.begin(Change.Kind.SHARED_UPDATE);
    Wallet once = add(first, ANN, Wallet.TEMPLATE, 5);
    Change second = model.again(first);
    add(second, ANN, once, 5);

    model.apply(second);

    assertThat(found).containsExactly(Kind.DENIED_YET_APPLIED);
  }

  @Test
  void onlyADeletionThatMayHaveAppliedExcusesAMissingProfile() {
    Change deletion = deletionOfAnn();
    model.deny(deletion, "aborted");

    model.observed(ANN, model.now(), Wallet.TEMPLATE);

    assertThat(found).containsExactly(Kind.STALE_READ);
  }

  @Test
  void halfOfAnUnansweredDeletionIsFound() {
    add(deletionOfAnn(), BOB, Wallet.TEMPLATE, 100);

    model.finish(Map.of(ANN, Wallet.TEMPLATE, BOB, Wallet.TEMPLATE));

    assertThat(found).contains(Kind.STALE_READ);
  }

  @Test
  void aDeletedValueMayNotComeBack() {
    model.apply(deletionOfAnn());

    model.observed(ANN, model.now(), Wallet.TEMPLATE.stamped(1));

    assertThat(found).contains(Kind.RESURRECTED);
  }

  private Change deletionOfAnn() {
    Wallet stored = add(model.begin(Change.Kind.SHARED_UPDATE), ANN, Wallet.TEMPLATE, 0);
    Change deletion = trade("sale");
    model.read(deletion, ANN, stored);
    model.delete(deletion, ANN, stored);
    return deletion;
  }

  @Test
  void aDuplicateThatAppliedIsFound() {
    Change first = trade("offer");
    Wallet once = add(first, ANN, Wallet.TEMPLATE, 0);
    Change retry = trade("offer");
    Wallet twice = add(retry, ANN, once, 0);
    model.ended(retry, new Outcome.Duplicate("offer"));

    model.observed(ANN, model.now(), twice);

    assertThat(found).contains(Kind.DENIED_YET_APPLIED, Kind.ID_APPLIED_TWICE);
  }

  @Test
  void onlyAnErasureExcusesLostMail() {
    Change gift = trade("gift");
    model.send(gift, ANN, Goods.NONE);
    model.send(gift, BOB, Goods.NONE);
    model.apply(gift);
    model.erasing(BOB);
    model.erased(BOB);

    model.finish(Map.of(ANN, Wallet.TEMPLATE, BOB, Wallet.TEMPLATE));

    assertThat(found).containsExactly(Kind.MAIL_LOST);
  }

  @Test
  void erasedDataMayNotComeBack() {
    Wallet before = add(model.begin(Change.Kind.UPDATE), ANN, Wallet.TEMPLATE, 5);
    model.erasing(ANN);
    model.erased(ANN);

    model.observed(ANN, model.now(), before);

    assertThat(found).containsExactly(Kind.RESURRECTED);
  }

  @Test
  void aCommitMayNotRelyOnAValueThatWasReplacedBeforeItWasRead() {
    Change early = trade("early");
    model.read(early, ANN, Wallet.TEMPLATE);
    Change sale = trade("sale");
    add(sale, ANN, Wallet.TEMPLATE, 5);
    model.apply(sale);
    Change late = trade("late");
    model.read(late, ANN, Wallet.TEMPLATE);

    model.apply(early);
    assertThat(found).isEmpty();
    model.apply(late);
    assertThat(found).containsExactly(Kind.STALE_PARTICIPANT);
  }

  @Test
  void ownersChangeOnlyWithTheValueThatNamedThem() {
    Change trade = trade("offer");
    Set<String> owners = trade.uniqueOwners(ANN);
    trade.setOwners(ANN, owners);
    Wallet before = add(model.begin(Change.Kind.UPDATE), ANN, Wallet.TEMPLATE, 5);
    Wallet after = add(trade, ANN, before, 5);

    model.foundStored(ANN, after, owners);
    assertThat(found).isEmpty();
    model.foundStored(ANN, before, owners);
    assertThat(found).containsExactly(Kind.WRONG_OWNERS);
  }

  @Test
  void onlyASessionExcusesAStoredTemplate() {
    model.mayStoreTemplate(ANN);

    model.foundStored(ANN, Wallet.TEMPLATE, Set.of("ann"));
    model.foundStored(BOB, Wallet.TEMPLATE, Set.of("bob"));

    assertThat(found).containsExactly(Kind.CREATED_BY_ABORT);
  }

  @Test
  void anImportThatMovesALetterIntoTheProfileMustAlsoTakeItOutOfTheInbox() {
    Letter letter = model.send(trade("gift"), ANN, Goods.coins(5));
    Change edit = model.begin(Change.Kind.IMPORT);
    model.remove(edit, letter);
    edit.mint(letter.goods());
    Wallet edited = add(edit, ANN, Wallet.TEMPLATE, 5);

    model.finish(Map.of(ANN, model.claim(letter, edited)));

    assertThat(found).contains(Kind.MAIL_APPLIED_TWICE);
  }

  @Test
  void aLetterThatAnImportPutsBackMustArriveAgain() {
    Letter letter = model.send(trade("gift"), ANN, Goods.NONE);
    Wallet claimed = model.claim(letter, Wallet.TEMPLATE);
    Change undo = model.begin(Change.Kind.IMPORT);
    model.restore(undo, letter);

    model.finish(Map.of(ANN, add(undo, ANN, claimed, 0)));

    assertThat(found).containsExactly(Kind.MAIL_LOST);
  }

  @Test
  void anExportMayNotShowALetterThatItsDataHasClaimed() {
    Letter letter = model.send(trade("gift"), ANN, Goods.NONE);
    Wallet claimed = model.claim(letter, Wallet.TEMPLATE);
    model.observed(ANN, model.now(), claimed);

    model.exported(ANN, model.now(), claimed, List.of());
    assertThat(found).isEmpty();
    model.exported(ANN, model.now(), claimed, List.of(letter));
    assertThat(found).containsExactly(Kind.TORN_EXPORT);
  }

  private Change trade(String id) {
    return model.begin(Change.Kind.TRANSACTION, id, Set.of(ANN, BOB));
  }

  private Wallet add(Change change, ProfileId profile, Wallet before, long coins) {
    model.read(change, profile, before);
    return model.write(change, profile, before.plus(Goods.coins(coins)));
  }
}
