package dev.escrow.simulation;

import dev.escrow.internal.format.Address;
import dev.escrow.internal.format.Head;
import dev.escrow.internal.format.Payload;
import dev.escrow.storage.Item;
import dev.escrow.storage.Proposal;
import dev.escrow.storage.StorageException;
import dev.escrow.testing.Call;
import dev.escrow.testing.Step;
import java.util.HashMap;
import java.util.Map;

/** Watches storage calls, to count the paths that a run reaches and to fingerprint it. */
final class Coverage {
  private final World world;
  private final Map<String, Integer> layersOn = new HashMap<>();
  private long fingerprint;
  private long lastCommitStep;

  Coverage(World world, Fleet fleet) {
    this.world = world;
    fleet.onStart(
        node -> {
          node.server.storage().onCall(this::called);
          node.server.storage().onReply(this::answered);
        });
  }

  /** A hash of the time and the key of every storage call. */
  long fingerprint() {
    return fingerprint;
  }

  /** When a transaction last tried to prepare or decide. */
  long lastCommitStep() {
    return lastCommitStep;
  }

  private void called(Call call) {
    world.tally.count(Tally.Total.STORAGE_CALLS);
    fingerprint = (fingerprint * 31 + call.startNanos()) * 31 + call.key().partition().hashCode();
    if (call.step() == Step.PREPARE || call.step() == Step.DECIDE) {
      lastCommitStep = call.startNanos();
    }
  }

  private void answered(Call call) {
    Object answer = call.answer().orElse(false);
    if (answer instanceof Item record) {
      boolean won = record.fields().containsKey(Proposal.WINNER);
      if (call.step() == Step.RULE_OUT) {
        count(won ? Tally.Path.RECOVERED_AS_COMMITTED : Tally.Path.RECOVERED_AS_ABORTED);
      } else if (!won) {
        count(Tally.Path.COMMIT_RULED_OUT);
      }
    } else if (answer instanceof StorageException failure) {
      if (failure.getMessage().endsWith("over capacity")) {
        count(Tally.Path.OVER_CAPACITY);
      }
    } else if (Boolean.TRUE.equals(answer)) {
      call.item().filter(Head::holdsData).ifPresent(this::wroteData);
      switch (call.step()) {
        case DELETE_CHUNK -> count(Tally.Path.CHUNK_DELETED);
        case QUEUE -> count(Tally.Path.WAITED_IN_LINE);
        default -> {}
      }
    }
  }

  private void wroteData(Item head) {
    Address address = Address.parse(head.key().partition()).orElseThrow();
    Payload data = Head.parse(address, head).content().data();
    if (data.snapshot() == null) {
      return;
    }
    int layers = data.layers().stream().mapToInt(Payload.Run::count).sum();
    Integer before = layersOn.put(data.snapshot(), layers);
    if (before == null) {
      count(
          data.chunks() == 1 ? Tally.Path.SNAPSHOT_WRITTEN : Tally.Path.SNAPSHOT_OF_SEVERAL_CHUNKS);
    } else if (before < 8 && layers >= 8) {
      count(Tally.Path.STACK_OF_EIGHT_LAYERS);
    } else if (before >= 8 && layers < before - 2) {
      count(Tally.Path.LAYERS_MERGED);
    }
  }

  private void count(Tally.Path path) {
    world.tally.count(path);
  }
}
