# Fencing, and what a holder concludes from a rejected write.

- name: write-a-head-without-the-sequence-condition
  edits:
    - in: lock/HeldLock
      find: new Condition.Between(version.epoch(), acknowledged, version.sequence())
      replace: new Condition.Between(version.epoch(), 0, Integer.MAX_VALUE)

- name: take-a-lock-without-the-exact-version
  edits:
    - in: lock/Acquisition
      find: take(head.takenBy(handle.lock()), Condition.exactly(head.version()), listing);
      replace: |
        take(head.takenBy(handle.lock()), new Condition.Between(head.version().epoch(), 0,
            Integer.MAX_VALUE), listing);

- name: take-a-lock-without-raising-the-epoch
  edits:
    - in: format/Head
      find: new Version(version.epoch() + 1, 0)
      replace: |
        holder != null ? new Version(version.epoch(), version.sequence() + 1) : new
            Version(version.epoch() + 1, 0)

- name: start-every-head-at-the-same-epoch
  test: behaviour.KeyReuseTest#aLateWriteToAPrunedHeadMissesItsSuccessor
  edits:
    - in: format/Head
      find: new Version(randomEpoch, 0)
      replace: new Version(1, 0)

- name: guess-that-a-rejected-commit-failed
  edits:
    - in: lock/HeldLock
      find: it -> it.fateOf(version)
      replace: it -> Head.Fate.FORCED

- name: guess-that-a-rejected-commit-landed
  edits:
    - in: lock/HeldLock
      find: case FORCED -> throw lose();
      replace: case FORCED -> lose();

- name: report-an-unknown-outcome-as-a-failure
  edits:
    - in: lock/HeldLock
      find: case UNKNOWN -> { lose();
      replace: case UNKNOWN -> { if (lose() != null) throw lockLost();

- name: treat-a-refused-commit-as-the-last-head-sent
  edits:
    - in: lock/HeldLock
      find: lastSent = before.next(before.content(), false); released = false;
      replace: ""

- name: keep-the-lock-of-a-cancelled-load
  edits:
    - in: profile/ProfileOpener
      find: if (failure != null || !result.complete(opened)) {
      replace: if (failure != null || (!result.complete(opened) && false)) {
    - in: lock/Acquisition
      find: held.abandon(retrying.retryingForever(overdue -> {}));
      replace: ""
