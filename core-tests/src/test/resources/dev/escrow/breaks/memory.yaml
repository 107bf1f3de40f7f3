# What a server keeps in memory.

- name: lose-a-reply-that-met-a-full-heap
  test: overload.OutOfMemoryTest#aReplyThatMeetsAFullHeapIsLateAndKeepsNoSlot
  edits:
    - in: client/RequestLimiter
      find: problem, null))) { finishOnLoop(); }
      replace: problem, null))) {}

- name: underestimate-a-records-size
  test: behaviour.ValueInMemoryTest#theSizeLimitHoldsAfterManyReplacements
  edits:
    - in: frozen/Leaf
      find: '0 : sizeOf(prior)'
      replace: '0 : 2 * sizeOf(prior)'

- name: give-two-callers-one-copy-of-a-bean
  test: behaviour.ValueInMemoryTest#eachReaderOfABeanHasACopyOfItsOwn
  edits:
    - in: codec/Copies
      find: unseen.clear();
      replace: ""
