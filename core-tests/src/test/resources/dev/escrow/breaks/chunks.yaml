# When a chunk may be written, used and deleted.

- name: delete-old-chunks-before-the-new-head-is-acknowledged
  edits:
    - in: lock/HeldLock
      find: released = unlock;
      replace: released = unlock; chunks().collect(content);

- name: let-an-operator-delete-the-holders-new-chunks
  edits:
    - in: admin/Heads
      find: '|| head.version().epoch() == chunk.version().epoch()'
      replace: ""

- name: ignore-an-earlier-holders-chunks
  edits:
    - in: lock/HeldLock
      find: chunks.inherit(listed);
      replace: ""

- name: adopt-a-late-layer-on-another-stack
  test: behaviour.LayersTest#aLateLayerIsDroppedIfItsStackWasReplacedMeanwhile
  edits:
    - in: payload/Packer
      find: if (started.on == base)
      replace: if (true)

- name: use-a-chunks-key-for-two-contents
  test: behaviour.LayersTest#theLayerOfAnAbortedDraftLendsItsKeyToNoOther
  edits:
    - in: payload/Chunks
      find: runs.get(runs.size() - 1).equals(written)
      replace: written != null && runs.get(runs.size() - 1).id().equals(written.id())
    - in: payload/Chunks
      find: '? requireNonNull(written)'
      replace: |
        ? LayerStack.runsOf(seal.kept()).get(LayerStack.runsOf(seal.kept()).size() - 1)

- name: accept-a-stack-without-its-checksum
  test: behaviour.LayersTest#layersOutOfOrderAreReported
  edits:
    - in: payload/EditReader
      find: require(EditWriter.checksum(result) == checksum);
      replace: ""

- name: prepare-with-no-data-after-a-failed-save
  test: behaviour.LayersTest#anAbortedFirstTradeKeepsTheChunksThatAFailedFirstSaveLeftToBuildOn
  edits:
    - in: profile/StoredProfile
      find: '&& !packer.hasData()'
      replace: ""
