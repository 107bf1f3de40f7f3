package dev.escrow.simulation.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of mail: a letter leaves its inbox once for each time that it was put there. */
final class Mail {
  /** A promise that at some moment between two others, an inbox had none of its earlier letters. */
  private record Emptied(Account account, long from, long until) {}

  private final Model model;
  private final List<Emptied> emptied = new ArrayList<>();
  private final List<Post> posts = new ArrayList<>();

  Mail(Model model) {
    this.model = model;
  }

  Letter send(Change change, Account recipient, Goods goods) {
    Post post = new Post(new Letter(posts.size(), goods), change, recipient);
    posts.add(post);
    change.recipients.add(recipient);
    return post.letter;
  }

  /** Notes a letter that was found in an inbox, which proves that its sender applied. */
  Post found(Letter letter) {
    Post post = posts.get(letter.number());
    if (!post.letter.equals(letter)) {
      model.fail(Violation.Kind.INVENTED_VALUE, post + " arrived as " + letter);
    }
    model.apply(post.sender);
    return post;
  }

  boolean isDelivered(Letter letter) {
    return !posts.get(letter.number()).takers.isEmpty();
  }

  void emptied(Account account, long from, long until) {
    emptied.add(new Emptied(account, from, until));
  }

  void applied(Change change) {
    change.deleted.forEach(account -> emptied(account, change.startedAt, change.appliedAt));
    for (Post post : change.taken) {
      post.takers.add(change);
      if (post.takers.size() > 1 + post.restorers.size()) {
        model.fail(Violation.Kind.MAIL_APPLIED_TWICE, post + ", by " + post.takers);
      }
      if (post.restorers.isEmpty()
          && post.sender.appliedAt < post.recipient.erasedFrom
          && post.recipient.erasedAt < change.startedAt) {
        model.fail(Violation.Kind.RESURRECTED, post + " was claimed after its erasure");
      }
    }
  }

  /**
   * An export shows one moment, so each earlier letter is in its data or its inbox, and not in
   * both.
   */
  void exported(Account account, long askedAt, @Nullable Revision data, List<Letter> inbox) {
    inbox.forEach(this::found);
    for (Post post : posts) {
      if (isOnlyEverSentTo(account, post) && post.interceptors.isEmpty() && !account.mayBeDeleted) {
        boolean taken = post.takers.stream().anyMatch(taker -> taker.writes.get(0).leadsTo(data));
        boolean waiting = inbox.contains(post.letter);
        if (taken ? waiting : !waiting && post.sender.appliedAt < askedAt) {
          model.fail(
              Violation.Kind.TORN_EXPORT, post + (taken ? " is there twice" : " is missing"));
        }
      }
    }
  }

  private static boolean isOnlyEverSentTo(Account account, Post post) {
    return post.recipient == account && post.restorers.isEmpty() && !account.mayBeErasedSince(0);
  }

  private void requireKept(Emptied promise, Post post) {
    if (isOnlyEverSentTo(promise.account, post)
        && post.sender.appliedAt < promise.from
        && post.takers.stream().allMatch(taker -> taker.startedAt > promise.until)) {
      model.fail(Violation.Kind.MAIL_LEFT_BEHIND, post + " outlasted a claim or a deletion");
    }
  }

  /** An erasure may reach it in its inbox, or in an interceptor whose commit nobody saw. */
  private static boolean mayBeErased(Post post) {
    return post.recipient.mayBeErasedSince(post.sender.startedAt)
        || post.interceptors.stream()
            .filter(change -> change.denial == null && !change.writes.isEmpty())
            .anyMatch(
                change ->
                    change.writes.stream()
                        .allMatch(it -> it.account.mayBeErasedSince(change.startedAt)));
  }

  /** For when every inbox is empty. Enters the mail that erasures destroyed. */
  void finish(Books books) {
    for (Post post : posts) {
      emptied.forEach(promise -> requireKept(promise, post));
      long waiting = post.waiting();
      if (waiting < 0) {
        model.fail(Violation.Kind.MAIL_APPLIED_TWICE, post + ", by " + post.takers);
      } else if (waiting > 0 && !mayBeErased(post)) {
        model.fail(Violation.Kind.MAIL_LOST, post.toString());
      }
      for (long copy = 0; copy < waiting; copy++) {
        books.found(post.letter.goods());
      }
    }
  }
}
