# Mail, and migrations while several releases run side by side.

- name: claim-mail-in-two-plain-writes
  edits:
    - in: tx/Coordinator
      find: '|| changed.size() > 1'
      replace: '|| (changed.size() > 1 && plan.kind() != TransactionPlan.Kind.INTERNAL)'

- name: drop-mail-that-the-handler-refuses
  edits:
    - in: mail/Mailroom
      find: kept.add(letter);
      replace: ""

- name: deliver-mail-without-migrating-it
  edits:
    - in: codec/MessageCodec
      find: chain.applyToMessage(sent, sendersMigrations.size())
      replace: sent

- name: send-mail-without-its-migrations
  edits:
    - in: mail/Mailroom
      find: settings.codec.migrations()
      replace: List.of()

- name: claim-a-newer-servers-mail
  edits:
    - in: codec/MessageCodec
      find: chain.check(recipient, SUBJECT, sendersMigrations);
      replace: ""

- name: migrate-without-recording-it
  edits:
    - in: codec/StoreSchema
      find: 'behind ? List.copyOf(applied) : migrations.entries()'
      replace: List.copyOf(applied)

- name: drop-a-newer-servers-properties
  edits:
    - in: json/UnknownProperties
      find: object.setAll(own);
      replace: ""

- name: recover-a-draft-without-its-migrations
  edits:
    - in: format/Content
      find: 'fields.has(MIGRATIONS) ? fields.texts(MIGRATIONS) : beneath.migrations'
      replace: 'beneath.data == null ? fields.texts(MIGRATIONS) : beneath.migrations'

- name: decline-on-two-inboxes-without-reading-them-again
  test: behaviour.InboxReadTest#aBodyDoesNotDeclineOnAMessageThatMovedBetweenItsReads
  edits:
    - in: tx/Coordinator
      find: read.size() > 1 ?
      replace: false ?
