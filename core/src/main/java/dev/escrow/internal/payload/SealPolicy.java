package dev.escrow.internal.payload;

import dev.escrow.internal.format.Content;
import dev.escrow.internal.format.Payload;
import java.util.Arrays;

/**
 * Decides when to move a head's delta into a layer, by DynamoDB's price of a unit per started KB.
 * It judges from the heads that one holder has found and written.
 */
final class SealPolicy {
  static final int UNIT = 1024;

  /** A seal costs two units, so it must make room for a few writes. */
  private static final int LEAST_GAIN = 128;

  /** A larger patch or growth is an event, and says nothing of the writes to come. */
  private static final int USUAL_CHANGE = 256;

  /** Room for a patch that is not made yet, which may hold an item though the last held none. */
  private static final int NEXT_PATCH = 96;

  /** For each recent head: what it held beside its delta, and how much that delta had grown. */
  private final int[] recentNeeds = new int[4];

  private int next;
  private int delta;
  private int metadata;
  private int patch;
  private int lastChange;
  private int changeBefore;

  SealPolicy(Content found, int size) {
    delta = deltaOf(found);
    wrote(found, size);
  }

  void wrote(Content content, int size) {
    int growth = Math.max(0, deltaOf(content) - delta);
    delta = deltaOf(content);
    int held = content.payloads().stream().mapToInt(Payload::patchSize).max().orElse(0);
    Content.Pending pending = content.pending();
    if (pending != null && pending.draft() != null && pending.draft().patch() == null) {
      held += pending.draft().deltaSize();
    }
    metadata = size - delta - held;
    patch = Math.min(held, USUAL_CHANGE);
    recentNeeds[next] = metadata + patch + Math.min(growth, USUAL_CHANGE);
    next = (next + 1) % recentNeeds.length;
  }

  /** Takes note that the profile has new data. */
  void changed(Packed data) {
    changeBefore = lastChange;
    lastChange = data.latestChange();
  }

  /** Whether to seal before the head that is to hold this data is written. */
  boolean isDueNow(Packed data) {
    int beside = metadata + (patch == 0 ? 0 : Math.max(patch, NEXT_PATCH));
    return pays(data, beside, data.latestChange());
  }

  /**
   * Whether to seal beside the head that is to hold this data, for the sake of the one after. A
   * committed patch is the growth that the others must guess. One large change is not yet a habit.
   */
  boolean isDueNext(Packed data) {
    int beside =
        data.payload().patch() != null ? metadata : Arrays.stream(recentNeeds).max().orElseThrow();
    return pays(data, beside, Math.min(data.latestChange(), changeBefore));
  }

  /**
   * A seal spares later heads only what they would not change again. Where each write changes the
   * same large part, that is little, and sealing would triple the bill.
   *
   * @param beside what the head holds beside its delta
   * @param recurring the size of the change that each write is expected to make
   */
  private boolean pays(Packed data, int beside, int recurring) {
    int all = data.payload().deltaSize();
    return all - recurring >= Math.max(LEAST_GAIN, recurring / 2)
        && units(beside + all) > units(metadata + recurring);
  }

  private static int deltaOf(Content content) {
    Payload data = content.data();
    return data == null ? 0 : data.deltaSize();
  }

  static int units(int size) {
    return (size + UNIT - 1) / UNIT;
  }
}
