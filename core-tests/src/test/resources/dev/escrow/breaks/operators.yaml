# Pruning, erasure, export and import.

- name: let-a-losing-proposal-leave-the-record-unchanged
  edits:
    - in: storage/Proposal
      find: Map<String, Value> fields = new HashMap<>(
      replace: |
        if (stored != null && stored.fields().containsKey(WINNER)) return stored;
        Map<String, Value> fields = new HashMap<>(

- name: prune-a-record-that-a-head-points-at
  test: operations.PruneTest#aRecordThatAPendingNeedsIsKeptInEveryBatch
  edits:
    - in: admin/Pruner
      find: batch.remove(journal)
      replace: batch.get(journal)

- name: prune-receipts
  edits:
    - in: admin/Pruner
      find: job.scan(Journal.TRANSACTIONS,
      replace: job.scan("",

- name: erase-a-players-decisions-too
  edits:
    - in: admin/LedgerScrubber
      find: |
        StorageCall.write(Journal.withEntry(record, after), Condition.exactly(record.version()))
      replace: StorageCall.delete(record)

- name: erase-a-profile-but-not-its-inbox
  edits:
    - in: admin/Eraser
      find: return change(inbox, false);
      replace: return completedFuture(false);

- name: erase-without-a-tombstone
  edits:
    - in: admin/Eraser
      find: heads.replace(mark, tombstoneOf(mark))
      replace: job.send(dev.escrow.internal.client.StorageCall.delete(mark.toItem()))

- name: export-a-profile-and-its-inbox-from-two-moments
  test: operations.ClaimBetweenReadsTest#anExportHasTheItemOnce
  edits:
    - in: admin/ProfileAndInbox
      find: if (profile.last() == null)
      replace: if (true)

- name: trust-an-inbox-that-was-empty-when-it-was-read
  test: operations.DeletedAndRemoteProfilesTest#anExportHasAnItemThatAPlayerMailsToHerselfBetweenItsReads
  edits:
    - in: admin/ProfileAndInbox
      find: if (profile.last() == null)
      replace: if (inbox.letters().isEmpty())

- name: import-a-profile-and-its-inbox-in-two-transactions
  edits:
    - in: admin/Importer
      find: new ImportTransaction(job, edits).run()
      replace: |
        edits.entrySet().stream().map(one -> new ImportTransaction(job, Map.ofEntries(one))
            .run()).reduce((first, second) -> first.thenCombine(second, (a, b) -> a))
            .orElseThrow()

- name: import-over-changes-since-the-export
  edits:
    - in: admin/Verdict
      find: it.isAsExported() || isNew(it)
      replace: 'true'

- name: import-over-changes-since-the-plan
  edits:
    - in: admin/Importer
      find: confirmed == null || verdict.status() == Status.LOCKED
      replace: 'true'

- name: import-without-looking-again-under-the-locks
  edits:
    - in: admin/ImportTransaction
      find: workspace.abort("it has changed since it was read");
      replace: ""

- name: import-mail-without-its-migrations
  edits:
    - in: admin/Messages
      find: new Letter(json, usual)
      replace: new Letter(json, List.of())

- name: overwrite-a-profile-but-not-its-unedited-inbox
  edits:
    - in: admin/Verdict
      find: return overwrite != Overwrite.NOTHING
      replace: return false

- name: overwrite-a-trade-without-saying-so
  edits:
    - in: admin/Verdict
      find: undoes && overwrite != Overwrite.TRANSACTIONS
      replace: 'false'

- name: rule-out-a-stateless-trade-in-progress
  test: operations.DeletedAndRemoteProfilesTest#checkRepairAndPruneLeaveAStatelessTradeInProgressAlone
  edits:
    - in: admin/Inspection
      find: if (!isOptimistic(head)) { return completedFuture(true);
      replace: if (true) { return completedFuture(true);

- name: settle-a-pending-before-looking-for-its-lost-record
  test: operations.TableRestoreTest#aDraftWhoseRecordIsLostIsCompletedIfItsPartnerHasSettled
  edits:
    - in: admin/Splits
      find: won.isEmpty() && undecided
      replace: false && undecided

- name: catch-up-a-head-that-has-moved-on
  test: operations.TableRestoreTest#aProfileThatHasTradedSinceTheRestoreIsNamedAndLeftAlone
  edits:
    - in: admin/CatchUp
      find: Objects.equals(chain.previousOf(record), newest)
      replace: 'true'

- name: complete-a-split-that-does-not-fit-a-party
  test: operations.TableRestoreTest#changesThatDoNotFitOnePartyAreAppliedToNoneUntilTheQuantityIsNamed
  edits:
    - in: admin/Mending
      find: found.isEmpty()
      replace: 'true'

- name: export-other-peoples-changes
  test: operations.ChangesTest#aPersonsExportHasTheirOwnChangesAndNobodyElses
  edits:
    - in: admin/Exporter
      find: withChanges = theirs::isTheirs;
      replace: ""

- name: keep-an-erased-owners-changes
  test: operations.ChangesTest#erasureRemovesTheErasedPartysAndKeepsThePartners
  edits:
    - in: admin/EntryRedaction
      find: 'personal ? ChangeLog.ABSENT : member.changes()'
      replace: member.changes()

- name: drop-a-draft-on-another-attempts-win-without-a-ruling
  test: operations.PruneRaceTest#aRetryWhoseDraftWasDroppedCannotWinOnceItsIdsOldRecordIsPruned
  edits:
    - in: format/Journal
      find: wonBy(attempt) || ruledOut.contains(attempt)
      replace: winner != null || ruledOut.contains(attempt)

- name: send-mail-with-no-journal
  test: operations.ImportSafetyTest#anOverwriteDoesNotDropMailThatWasSentWithNoId
  edits:
    - in: tx/Coordinator
      find: '|| only.address().inbox()'
      replace: ""

- name: prune-a-deletions-tombstone-before-its-transactions
  test: operations.ImportSafetyTest#aDeletedProfilesTradesStopAnOverwriteForAsLongAsTheLedgerHasThem
  edits:
    - in: admin/EmptyHeads
      find: '!tombstone.isErasure() &&'
      replace: false &&
