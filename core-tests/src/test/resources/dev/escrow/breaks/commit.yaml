# Two-phase commit, recovery, and what the caller is told.

- name: decide-though-a-prepare-failed
  edits:
    - in: tx/Coordinator
      find: .thenApply(everyOneAcknowledged -> proposal);
      replace: .handle((acknowledged, failure) -> proposal);
    - in: tx/Draft
      find: if (prepared) { party.stored().committed(checked); }
      replace: |
        try {
          if (prepared) party.stored().committed(checked);
        } catch (NullPointerException unprepared) {}

- name: report-an-unanswered-commit-as-aborted
  edits:
    - in: tx/Coordinator
      find: new Outcome.Pending(attempt.id(), callbacks.deliver(outcome))
      replace: |
        new Outcome.Aborted(AbortReason.STORAGE_FAILED, "no answer", Optional.empty(),
            Optional.of(why))

- name: take-a-denied-resend-as-proof-that-nothing-applied
  edits:
    - in: client/StorageClient
      find: decisive && attempts == 1
      replace: decisive

- name: save-while-in-doubt
  edits:
    - in: profile/LockedProfile
      find: public CompletableFuture<Void> save(long position) {
      replace: |
        public CompletableFuture<Void> save(long position) {
          if (state == ProfileState.IN_DOUBT) return write(live.value());
    - in: profile/LockedProfile
      find: |
        state == ProfileState.IN_DOUBT && !live.isClosed() ? blocked() : live.refusal()
      replace: live.refusal()
    - in: profile/LockedProfile
      find: 'outwaitsDoubt ? live.refusal() : refusal()'
      replace: |
        !outwaitsDoubt && state == ProfileState.IN_DOUBT && !live.isClosed() ? blocked() :
            live.refusal()

- name: release-the-live-value-while-in-doubt
  edits:
    - in: profile/LockedProfile
      find: '!live.hasUnanswered()) { unlock(stored()::abandon);'
      replace: |
        !live.hasUnanswered()) {
          unlock(retrying -> stored().release(live.value(), retrying));

- name: recover-by-reading-the-journal-with-no-ruling
  edits:
    - in: profile/Recovery
      find: if (pending == null) {
      replace: |
        if (pending != null) {
          return client.readJournal(pending.link().journal()).thenApply(read -> head.content()
            .resolvedBy(read.orElse(null)));
        }
        if (pending == null) {

- name: let-a-ruled-out-attempt-win
  edits:
    - in: storage/Proposal
      find: '&& !ruledOut.contains(token)'
      replace: '&& (entry != null || !ruledOut.contains(token))'

- name: let-the-last-commit-win
  edits:
    - in: storage/Proposal
      find: '!fields.containsKey(WINNER) &&'
      replace: ""

- name: answer-a-declined-retry-without-the-journal
  edits:
    - in: tx/Coordinator
      find: .thenCompose(finished -> checkForReplay(known))
      replace: .thenApply(finished -> known)

- name: answer-duplicate-to-other-participants
  edits:
    - in: tx/Attempt
      find: winner.namedExactly(plan.named())
      replace: 'true'

- name: leave-a-read-participants-updates-unsaved
  edits:
    - in: tx/Draft
      find: stored.wouldLose(before) ?
      replace: false ?

- name: commit-without-confirming-a-read-participants-lock
  edits:
    - in: tx/Draft
      find: stored.lock().confirm(client)
      replace: CompletableFuture.completedFuture(null)

- name: write-new-owners-beside-the-draft
  edits:
    - in: profile/StoredProfile
      find: Content empty = withoutData;
      replace: owners = draftOwners; Content empty = withoutData;

- name: recover-a-draft-without-its-owners
  edits:
    - in: format/Content
      find: '? pending.applied(history)'
      replace: '? pending.applied(history).withOwners(data == null ? pending.owners : owners)'

- name: store-the-template-in-a-prepare
  edits:
    - in: profile/StoredProfile
      find: empty != null && !wouldLose(live)
      replace: 'false'

- name: store-the-template-after-an-abort
  edits:
    - in: profile/StoredProfile
      find: 'withoutData != null ? lock.unlock(withoutData, client) :'
      replace: ""

- name: show-an-undecided-draft-in-a-view
  edits:
    - in: profile/ProfileReader
      find: ': withoutPending(head)'
      replace: ': completedFuture(head.with(pending.applied(head.content().history())))'

- name: leave-a-committed-draft-out-of-a-view
  edits:
    - in: profile/ProfileReader
      find: journal.isPresent() && journal.get().wonBy(pending.link().attempt())
      replace: 'false'

- name: refuse-the-updates-that-wait-when-a-trade-goes-into-doubt
  edits:
    - in: profile/LockedProfile
      find: listener.blocked(true);
      replace: listener.blocked(true); loop.perform(() -> live.refuseDeferred(blocked()));

- name: refuse-updates-while-in-doubt
  edits:
    - in: profile/LiveValue
      find: private long runningHold;
      replace: |
        private long runningHold;
        volatile Supplier<EscrowException> inDoubt = () -> null;
    - in: profile/LiveValue
      find: EscrowException closed = refusal();
      replace: 'EscrowException closed = isClosed() ? refusal() : inDoubt.get();'
    - in: profile/LockedProfile
      find: listener.blocked(true);
      replace: listener.blocked(true); live.inDoubt = this::refusal;

- name: run-updates-ahead-of-a-trade-in-doubt
  edits:
    - in: profile/LiveValue
      find: private long runningHold;
      replace: private long runningHold; volatile BooleanSupplier inDoubt = () -> false;
    - in: profile/LiveValue
      find: else if (holds.isEmpty())
      replace: else if (holds.isEmpty() || inDoubt.getAsBoolean())
    - in: profile/LockedProfile
      find: listener.blocked(true);
      replace: listener.blocked(true); live.inDoubt = () -> state == ProfileState.IN_DOUBT;
