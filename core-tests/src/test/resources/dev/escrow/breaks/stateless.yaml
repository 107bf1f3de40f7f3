# Optimistic writes, and servers that may be frozen once they have answered.

- name: prepare-without-the-exact-version
  edits:
    - in: lock/OptimisticWriter
      find: .send(StorageCall.write(item, Condition.exactly(stored.version())))
      replace: |
        .readHead(stored.address()).thenCompose(now -> client.send(StorageCall.write(item,
            Condition.exactly(now.orElse(stored).version()))))

- name: commit-without-the-exact-version
  edits:
    - in: lock/OptimisticWriter
      find: .sendDecisive(StorageCall.write(item, Condition.exactly(stored.version())))
      replace: |
        .readHead(stored.address()).thenCompose(now ->
            client.sendDecisive(StorageCall.write(item, Condition.exactly(now.orElse(stored)
            .version()))))

- name: write-over-a-locked-head
  edits:
    - in: lock/LockManager
      find: '|| head.lock() != null || !listing'
      replace: '|| !listing'

- name: only-read-a-participant-that-is-unchanged
  test: behaviour.OptimisticWriteTest#aSlowPrepareCannotCommitOnAProfileThatHasChangedSinceItWasRead
  edits:
    - in: tx/Coordinator
      find: optimistic && proposal.isPresent()
      replace: 'false'

- name: commit-one-of-several-participants-with-no-journal
  test: behaviour.StatelessTest#twoTradesCannotEachRelyOnWhatTheOtherChanges
  edits:
    - in: tx/Coordinator
      find: '|| (optimistic && parties.size() > 1)'
      replace: ""

- name: answer-a-refusal-without-reading-the-heads-again
  test: behaviour.StatelessTest#aBodyThatSawHalfOfAnotherTradeIsRunAgainBeforeItsRefusalCounts
  edits:
    - in: tx/Coordinator
      find: 'party.isLocked() ? party.stored().lock().confirm(client) : Futures.done()'
      replace: Futures.done()

- name: keep-the-attempt-of-a-failed-try
  test: behaviour.OptimisticWriteTest#aTradeThatLosesARaceCommitsOnItsNextTryWithoutWaitingForItself
  edits:
    - in: tx/Coordinator
      find: attempt = new Attempt(client, random, plan, attempt.id());
      replace: ""
    - in: tx/Attempt
      find: private Link link;
      replace: private Link link; private boolean named;
    - in: tx/Attempt
      find: link = link.with(
      replace: if (!named && (named = true)) link = link.with(

- name: leave-a-failed-try-undecided
  test: behaviour.OptimisticWriteTest#aTradeThatLosesARaceCommitsOnItsNextTryWithoutWaitingForItself
  edits:
    - in: tx/Coordinator
      find: attempt.ruleOut(loop.scheduler().now())
      replace: ended

- name: drop-an-unlocked-pending-with-no-ruling
  edits:
    - in: profile/Recovery
      find: if (pending == null) {
      replace: |
        if (pending != null && !forced) {
          return loop.sleep(PATIENCE).thenCompose(slept -> client.readJournal(pending.link()
            .journal())).thenApply(read -> head.content().resolvedBy(read.orElse(null)));
        }
        if (pending == null) {

- name: rule-out-an-unlocked-pending-without-waiting
  test: behaviour.OptimisticWriteTest#aTradeWhoseDecisionIsALittleLateIsNotRuledOut
  edits:
    - in: profile/Recovery
      find: new Deadline(loop, PATIENCE)
      replace: new Deadline(loop, Duration.ZERO)

- name: run-a-rejected-commit-again-without-its-stamp
  edits:
    - in: lock/OptimisticWriter
      find: ': hasApplied(next, token, client)'
      replace: ': completedFuture(Optional.of(false))'

- name: guess-that-a-rejected-commit-landed
  edits:
    - in: lock/OptimisticWriter
      find: if (!applied.orElseThrow(this::unknown)) {
      replace: if (false) {

- name: drop-the-stamps-in-a-holders-write
  edits:
    - in: format/Head
      find: 'unlock ? null : borrower, stamps);'
      replace: 'unlock ? null : borrower, Stamps.NONE);'

- name: take-a-dropped-stamp-as-proof-of-failure
  test: behaviour.StatelessTest#afterTooManyOthersItsOutcomeIsUnknownAndItIsNotRunAgain
  edits:
    - in: format/Stamps
      find: age >= 0 && age < horizon
      replace: 'true'

- name: let-an-operator-delete-an-optimistic-writers-chunks
  test: behaviour.OptimisticWriteTest#aRepairSparesTheChunksOfAWriteThatIsOnItsWay
  edits:
    - in: admin/Heads
      find: '|| head.version().epoch() + 1 == chunk.version().epoch()'
      replace: ""

- name: delete-a-rejected-writes-chunks-without-reading-the-head
  test: behaviour.OptimisticWriteTest#aWriteWhoseOutcomeIsUnknownKeepsTheChunksThatTheHeadNames
  edits:
    - in: lock/OptimisticWriter
      find: over = true; sweep();
      replace: over = true; chunks().collectAll(stored.content());

- name: write-optimistically-over-a-head-with-no-data
  test: behaviour.OptimisticWriteTest#aHeadWithNoDataIsLockedBeforeItIsWritten
  edits:
    - in: profile/ProfileOpener
      find: content.data() == null && lock instanceof OptimisticWriter
      replace: 'false'

- name: go-ahead-of-waiters
  test: behaviour.OptimisticWriteTest#aWaiterHasItsTurnFirst
  edits:
    - in: lock/LockManager
      find: '|| !listing.waiters().isEmpty()'
      replace: ""

- name: take-a-stateless-holder-for-dead-as-it-has-no-beat
  test: behaviour.OptimisticWriteTest#aHandlerKeepsItsLockForItsLeaseThoughItHasNoBeat
  edits:
    - in: lock/Contention
      find: '&& (lease.stateless() ||'
      replace: '&& (false ||'

- name: answer-before-the-last-request-ends
  edits:
    - in: tx/Coordinator
      find: stateless ? quiesce().thenApply
      replace: false ? quiesce().thenApply

- name: draw-a-random-number-before-the-first-call
  test: behaviour.StatelessTest#nothingIsDrawnBeforeTheFirstCall
  edits:
    - in: profile/ProfileOpener
      find: this.random = random;
      replace: this.random = random; random.token();

- name: report-an-unknown-outcome-before-the-last-request-ends
  test: behaviour.StatelessTest#aHandlerThatReportsAnUnknownOutcomeHasNothingInFlightEither
  edits:
    - in: tx/Coordinator
      find: '(stateless ? quiesce() : Futures.done())'
      replace: Futures.done()

- name: drop-a-draft-without-reading-the-head-again
  test: behaviour.OptimisticWriteTest#aBodyNeverSeesTheValueBeneathADraftThatWonAndWasPrunedMeanwhile
  edits:
    - in: profile/ProfileOpener
      find: dropped && lock instanceof OptimisticWriter
      replace: 'false'

- name: decline-on-a-profile-and-an-inbox-without-reading-the-head-again
  test: behaviour.InboxReadTest#aHandlerDoesNotDeclineOnHalfOfAClaim
  edits:
    - in: tx/Coordinator
      find: + plan.mailboxes().size()
      replace: ""
