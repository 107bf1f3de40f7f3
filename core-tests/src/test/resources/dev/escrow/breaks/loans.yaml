# Transactions with a player who is online on another server.

- name: lend-without-saving
  edits:
    - in: profile/LockedProfile
      find: lent.lend(value, borrower,
      replace: lent.lend(lent.value(), borrower,

- name: run-updates-during-a-loan
  edits:
    - in: profile/LockedProfile
      find: live.pause(hold, () -> false)
      replace: live.value()

- name: keep-the-value-from-before-the-loan
  edits:
    - in: profile/LockedProfile
      find: endHold(hold, adopted, false)
      replace: endHold(hold, null, false)

- name: take-back-a-head-that-names-another
  edits:
    - in: lock/Reclaiming
      find: '|| !lender.handle().lock().equals(head.lock())'
      replace: ""

- name: take-back-without-the-exact-version
  test: behaviour.LoanTest#aCommitThatLandsAsTheSessionTakesItsProfileBackIsKept
  edits:
    - in: lock/Reclaiming
      find: Condition.exactly(head.version())
      replace: new Condition.Between(head.version().epoch(), 0, Integer.MAX_VALUE)

- name: take-back-by-force-without-saying-so
  test: behaviour.LoanTest#aCommitThatComesAfterTheSessionTookItsProfileBackIsReportedAsFailed
  edits:
    - in: lock/Reclaiming
      find: head.takenBy(head.lock())
      replace: head.passedTo(null)

- name: wait-for-a-dead-borrower-for-ever
  edits:
    - in: lock/Reclaiming
      find: 'waited.compareTo(taken ? LOAN_LIMIT : OFFER_LIMIT) < 0'
      replace: 'true'

- name: borrow-without-raising-the-epoch
  test: behaviour.LoanTest#aBorrowerThatHasComeGetsLongerThanOneThatHasNot
  edits:
    - in: lock/Acquisition
      find: head.passedTo(head.borrower())
      replace: head.next(head.content(), false)

- name: free-the-sessions-lock-after-borrowing
  test: behaviour.LoanTest#aTradeReachesHerWithHerUnsavedUpdatesAndSheKeepsPlaying
  edits:
    - in: format/Head
      find: 'unlock && borrower == null ? null : lock'
      replace: 'unlock ? null : lock'

- name: let-a-borrower-migrate
  test: behaviour.LoanTest#aBorrowerThatWouldMigrateOrDeleteTheProfileIsRefused
  edits:
    - in: profile/ProfileOpener
      find: if (head.borrower() != null &&
      replace: if (false &&

- name: let-a-borrower-delete
  test: behaviour.LoanTest#aBorrowerThatWouldMigrateOrDeleteTheProfileIsRefused
  edits:
    - in: profile/Participation
      find: '!isBrief() || stored().isBorrowed()'
      replace: '!isBrief()'

- name: queue-a-loan-behind-waiting-transactions
  test: behaviour.LoanTest#bothPlayersPressingAcceptWaitForNoTimeout
  edits:
    - in: profile/LockedProfile
      find: borrowers.add(borrower)) { using(
      replace: borrowers.add(borrower)) { inTurn(
