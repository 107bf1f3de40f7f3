package dev.escrow.examples.market;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.Change;
import dev.escrow.ProfileId;
import dev.escrow.admin.LedgerEntry;
import dev.escrow.examples.game.Goods;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What one transaction in the ledger did to one player. Immutable.
 *
 * @param time in milliseconds since the epoch
 */
public record Movement(long time, String what, Goods gained, Goods lost) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Movement of(LedgerEntry entry, ProfileId player) {
    List<Change> changes =
        entry.parties().stream()
            .filter(party -> !party.inbox() && party.profile().equals(Optional.of(player)))
            .flatMap(party -> party.changes().list().stream())
            .toList();
    Goods before = sum(changes, Change::before);
    Goods after = sum(changes, Change::after);
    Goods gained = beyond(after, before);
    return new Movement(
        entry.time().toEpochMilli(), inWords(entry, player, gained), gained, beyond(before, after));
  }

  /** The coins or the item on one side of a change to a player's JSON. */
  static Goods goodsIn(Change change, Function<Change, Optional<String>> side) {
    Optional<String> json = side.apply(change);
    try {
      if (json.isPresent() && change.path().equals("/goods/coins")) {
        return Goods.of(JSON.readValue(json.get(), Long.class));
      }
      if (json.isPresent() && change.path().startsWith("/goods/items/")) {
        return Goods.of(0, JSON.readValue(json.get(), String.class));
      }
      return Goods.NONE;
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException("the ledger holds something other than goods", e);
    }
  }

  private static Goods sum(List<Change> changes, Function<Change, Optional<String>> side) {
    return changes.stream().map(change -> goodsIn(change, side)).reduce(Goods.NONE, Goods::plus);
  }

  private static Goods beyond(Goods these, Goods those) {
    List<String> items = new ArrayList<>(these.items());
    those.items().forEach(items::remove);
    return new Goods(Math.max(0, these.coins() - those.coins()), items);
  }

  private static String inWords(LedgerEntry entry, ProfileId player, Goods gained) {
    String others =
        entry.parties().stream()
            .flatMap(party -> party.profile().stream())
            .filter(profile -> !profile.equals(player))
            .map(ProfileId::key)
            .collect(joining(", "));
    String memo = entry.memo().orElse("");
    return switch (entry.kind()) {
      case RECEIPT -> "Starter goods";
      case MAIL_CLAIMED -> "Opened mail";
      case RESTORE -> "Restored";
      default ->
          switch (memo) {
            case "sale" -> (gained.items().isEmpty() ? "Sold to " : "Bought from ") + others;
            case "mail" -> "Mailed to " + (others.isEmpty() ? player.key() : others);
            case "deposit" -> "Deposited";
            case "withdrawal" -> "Withdrew";
            default -> memo;
          };
    };
  }
}
