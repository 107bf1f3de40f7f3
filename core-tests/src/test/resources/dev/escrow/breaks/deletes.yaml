# Deleting a profile, using its key again, mail on demand, and attributes.

- name: delete-with-mail-waiting
  edits:
    - in: mail/Mailroom
      find: if (!inbox.get().letters().isEmpty()) {
      replace: if (false) {

- name: delete-without-enlisting-the-inbox
  edits:
    - in: tx/Workspace
      find: addDelivery(handle.requireMail().closure(handle.id()), false);
      replace: ""

- name: delete-with-no-journal
  edits:
    - in: tx/Coordinator
      find: only.isDeleted() ||
      replace: ""

- name: recover-a-deletion-as-aborted
  edits:
    - in: format/Content
      find: journal != null && journal.wonBy(
      replace: journal != null && pending.draft != null && journal.wonBy(

- name: delete-without-a-tombstone
  test: behaviour.ExistenceTest#aFirstLoadDoesNotBringADeletedProfileBack
  edits:
    - in: format/Content
      find: draft, link, null, tombstone, history, attributes)
      replace: draft, link, null, null, history, attributes)

- name: run-the-first-load-over-a-tombstone
  test: behaviour.ExistenceTest#aFirstLoadDoesNotBringADeletedProfileBack
  edits:
    - in: profile/ProfileOpener
      find: ': content.tombstone() == null'
      replace: ': true'

- name: prune-a-fresh-tombstone
  edits:
    - in: admin/EmptyHeads
      find: '|| !outlivedRequests(tombstone.time())'
      replace: ""

- name: prune-a-tombstone-that-keeps-a-first-load-out
  test: behaviour.KeyReuseTest#aFirstLoadDoesNotBringADeletedProfileBackAfterPruning
  edits:
    - in: admin/EmptyHeads
      find: tombstone.cause() == Tombstone.Cause.DELETED_FOR_GOOD ||
      replace: ""

- name: prune-a-head-whose-only-data-is-a-draft
  test: operations.PruneTest#aHeadWhoseOnlyDataIsAPendingIsSpared
  edits:
    - in: admin/EmptyHeads
      find: Head.mayHoldData(item)
      replace: Head.holdsData(item)

- name: create-a-profile-through-an-existing-handle
  edits:
    - in: profile/Participation
      find: terms.mustExist && !exists()
      replace: 'false'

- name: mail-a-profile-that-must-exist-and-does-not
  test: behaviour.ExistenceTest#aTypoIsNoPlayerAndCostsNoWrite
  edits:
    - in: mail/Mailroom
      find: 'mustExist ? requireExists(recipient) : Futures.done()'
      replace: Futures.done()

- name: take-mail-from-an-inbox-that-has-changed
  edits:
    - in: mail/OpenInbox
      find: '!now.equals(read)'
      replace: 'false'

- name: show-a-drafts-attributes-before-its-commit
  edits:
    - in: profile/StoredProfile
      find: (it, content) -> content.withPending(it)
      replace: (it, content) -> content.withPending(it).withAttributes(it.attributes())

- name: leave-a-changed-attribute-unsettled
  test: behaviour.ExistenceTest#anAttributeShowsOnlyCommittedValuesAndShowsThemAtOnce
  edits:
    - in: profile/StoredProfile
      find: '|| !won.attributes().equals(attributes)'
      replace: ""

- name: prune-an-unused-head-at-once
  test: behaviour.KeyReuseTest#lateCopiesOfAKeysFirstLocksCannotUndoATradeThatFollowsPruning
  edits:
    - in: admin/EmptyHeads
      find: Head.unusedSince(item)
      replace: Instant.EPOCH

- name: report-a-key-missing-under-a-lost-lock
  test: behaviour.ExistenceTest#aKeyThatWasMadeAfterThisServerLostItsLockIsNotReportedMissing
  edits:
    - in: profile/Participation
      find: profile() .confirm()
      replace: Futures.done()

- name: delete-a-newer-servers-properties
  edits:
    - in: tx/Draft
      find: isDeleted() && before.hasUnknowns()
      replace: 'false'
