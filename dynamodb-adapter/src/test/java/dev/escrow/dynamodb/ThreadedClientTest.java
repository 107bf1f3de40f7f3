package dev.escrow.dynamodb;

import static dev.escrow.dynamodb.ProxiedTest.ITEM;
import static dev.escrow.dynamodb.ProxiedTest.KEY;
import static dev.escrow.dynamodb.ThreadedClient.MAX_WAITING;
import static dev.escrow.dynamodb.ThreadedClient.REQUEST_THREADS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.internal.format.Beat;
import dev.escrow.storage.Condition;
import dev.escrow.storage.Item;
import dev.escrow.storage.StorageException.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThreadedClientTest {
  private final CompletableFuture<Void> answer = new CompletableFuture<>();
  private final CountDownLatch allBusy = new CountDownLatch(REQUEST_THREADS);
  private final Set<Thread> readers = ConcurrentHashMap.newKeySet();
  private final DynamoDbStorage storage = DynamoDbStorage.create(new SlowToRead(), "game");

  @AfterEach
  void answerEveryRead() {
    answer.complete(null);
  }

  @Test
  void aBeatPassesTheCallsThatFillEveryThread() throws InterruptedException {
    startReads(REQUEST_THREADS);
    allBusy.await();

    var save = storage.write(ITEM, Condition.ABSENT);
    var beat =
        storage.write(Beat.item("a", ITEM.version(), Duration.ofSeconds(6)), Condition.ABSENT);

    assertThat(beat.join()).isTrue();
    assertThat(save).isNotDone();
    answer.complete(null);
    assertThat(save.join()).isTrue();
  }

  @Test
  void callsQueueForBoundedDaemonThreadsAndAFullQueueIsWorthRetrying() throws InterruptedException {
    startReads(REQUEST_THREADS);
    allBusy.await();
    var queued = startReads(MAX_WAITING);

    ProxiedTest.assertFails(storage.read(KEY), Kind.RETRY, "waiting for a thread");

    answer.complete(null);
    assertThat(queued).allMatch(read -> read.join().isEmpty());
    assertThat(readers).hasSize(REQUEST_THREADS).allMatch(Thread::isDaemon);
  }

  private List<CompletableFuture<Optional<Item>>> startReads(int count) {
    return Stream.generate(() -> storage.read(KEY)).limit(count).toList();
  }

  private final class SlowToRead implements DynamoDbClient {
    @Override
    public GetItemResponse getItem(GetItemRequest request) {
      readers.add(Thread.currentThread());
      allBusy.countDown();
      answer.join();
      return GetItemResponse.builder().build();
    }

    @Override
    public PutItemResponse putItem(PutItemRequest request) {
      return PutItemResponse.builder().build();
    }

    @Override
    public String serviceName() {
      return SERVICE_NAME;
    }

    @Override
    public void close() {}
  }
}
