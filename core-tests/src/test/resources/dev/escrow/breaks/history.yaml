# Checkpoints, restores and undos.

- name: leave-a-lone-commit-out-of-the-ledger
  test: behaviour.CheckpointTest#aTransactionWithNoIdIsInTheLedgerAndAnUpdateIsNot
  edits:
    - in: tx/Coordinator
      find: only.keepsHistory() ||
      replace: ""

- name: restore-over-a-transaction-since-the-plan
  test: history.RestoreTest#aPlanIsDeclinedOnceTheProfileHasHadAnotherTransaction
  edits:
    - in: history/Restorer
      find: '!Objects.equals(stored.last(), plan.seen().last()) ||'
      replace: ""

- name: restore-an-erased-profile
  test: history.RestoreTest#aPlanDoesNotBringAnErasedProfileBack
  edits:
    - in: history/Restorer
      find: '|| !requireNonNull(plan.seen().history()).isSameLife(stored.history())'
      replace: ""

- name: restore-across-a-deletion
  test: history.LivesAndLoansTest#neitherARestoreNorAnUndoCrossesIntoAnotherLife
  edits:
    - in: history/Restorer
      find: past.life() != stamp.life() ||
      replace: ""

- name: replay-an-earlier-restore
  test: history.RestoreTest#aRestoreCanBeTakenBackByRestoringToJustBeforeIt
  edits:
    - in: history/Rebuild
      find: step.entry().restoration() == null && !cancelledUndos
      replace: '!cancelledUndos'

- name: replay-without-migrating
  test: history.RestoreTest#replayMigratesBetweenEntries
  edits:
    - in: history/Rebuild
      find: 'step.level() == level ? start.migrations() :'
      replace: 'true ? start.migrations() :'

- name: replay-across-a-gap-in-the-ledger
  test: history.RestoreTest#aPrunedTransactionLeavesNoResult
  edits:
    - in: history/Rebuild
      find: if (trail.reach() != Trail.Reach.WHOLE)
      replace: if (false)

- name: undo-twice
  test: history.UndoTest#anUndoHappensOnceEvenAfterPruning
  edits:
    - in: history/Undoer
      find: any.link().attempt(), TransactionPlan.Kind.UNDO
      replace: java.util.UUID.randomUUID().toString(), TransactionPlan.Kind.UNDO

- name: read-a-late-copy-of-an-erased-life
  test: history.PersonalCheckpointsTest#aCopyThatArrivesAfterAnErasureIsNeverReadAndThenPruned
  edits:
    - in: history/Checkpoints
      find: .filter(it -> it.era() == stamp.era())
      replace: ""

- name: prune-a-first-checkpoint-before-its-head-is-written
  test: history.PersonalCheckpointsTest#aFirstCheckpointIsNotPrunedBeforeItsHeadIsWritten
  edits:
    - in: admin/StoredCheckpoints
      find: head.version().epoch() > item.version().epoch() &&
      replace: ""

- name: restore-a-player-again-on-a-rerun
  test: history.OperatorRestoreTest#aSecondRunKeepsWhatWasEarnedSinceTheFirst
  edits:
    - in: admin/Rollback
      find: if (plan.repeated())
      replace: if (false)

- name: leave-the-result-of-a-restore-uncopied
  test: behaviour.CheckpointTest#theResultOfARestoreIsCopiedHoweverSoonItIsReplaced
  edits:
    - in: profile/Checkpointer
      find: 'requested ? Instant.EPOCH :'
      replace: ""

- name: undo-what-an-import-may-have-reversed
  test: history.UndoAftermathTest#aPurchaseThatAnImportMayHaveReversedIsNotTakenBackAgain
  edits:
    - in: history/Aftermath
      find: step.entry().byOperator() && !movedHere
      replace: 'false'

- name: undo-in-another-life-of-the-key
  test: history.UndoAftermathTest#aPlanFromBeforeAnErasureBringsNothingBack
  edits:
    - in: history/Aftermath
      find: trail.reach() == Trail.Reach.START
      replace: 'false'

- name: examine-an-undo-only-before-its-locks
  test: history.UndoAftermathTest#whatHappensWhileItWaitsForALockIsExaminedToo
  edits:
    - in: history/Undoer
      find: conflictsIn(latest)
      replace: conflictsIn(examined)

- name: undo-a-change-of-owners-by-half
  test: history.UndoAftermathTest#aSaleOfOwnershipIsNotRefundedInThisTableOrAfterAMove
  edits:
    - in: history/Undoer
      find: party.member().event() == Entry.Event.NEW_OWNERS
      replace: 'false'

- name: shift-quantities-in-a-list
  test: history.CountsInAListTest#whatWasRecordedAsAShiftIsAConflictForQuantitiesAndIsUndoneForIds
  edits:
    - in: diff/Replay
      find: holdsQuantity(before, steps) || holdsQuantity(after, steps)
      replace: 'false'

- name: undo-across-pruned-transactions
  test: history.UndoAftermathTest#norIsOneWhoseLaterTransactionsHaveBeenPruned
  edits:
    - in: history/Aftermath
      find: trail.reach() == Trail.Reach.GAP
      replace: 'false'
