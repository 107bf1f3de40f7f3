package dev.escrow.dynamodb;

import static dev.escrow.dynamodb.ProxiedTest.ITEM;
import static dev.escrow.dynamodb.ProxiedTest.KEY;
import static dev.escrow.dynamodb.ProxiedTest.assertFails;
import static dev.escrow.storage.StorageException.Kind.FATAL;
import static dev.escrow.storage.StorageException.Kind.RETRY;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escrow.Metrics;
import dev.escrow.storage.Condition;
import java.lang.reflect.Proxy;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.CreateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/** An {@link Error}, such as a mixture of SDK versions causes, fails a call and never hangs it. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ErrorsTest {
  @Test
  void everyCallNamesTheSdkThatItNeeds() {
    var storage = DynamoDbStorage.create(answering(ErrorsTest::mismatch), "game");

    List.of(
            storage.read(KEY),
            storage.list("p", ""),
            storage.write(ITEM, Condition.ABSENT),
            storage.delete(KEY, ITEM.version()),
            storage.decide(ProxiedTest.commit("a")),
            storage.scan("", "", null),
            storage.verify(),
            storage.createTable())
        .forEach(call -> assertFails(call, FATAL, "numAttempts", "AWS SDK 2.25 or later"));
  }

  @Test
  void anErrorInALaterRequestEndsTheCall() {
    Iterator<CompletableFuture<?>> answers =
        List.<CompletableFuture<?>>of(
                completedFuture(CreateTableResponse.builder().build()),
                failedFuture(ResourceNotFoundException.builder().build()))
            .iterator();
    var client = answering(() -> answers.hasNext() ? answers.next() : mismatch());

    assertFails(DynamoDbStorage.create(client, "game").createTable(), FATAL, "numAttempts");
  }

  @Test
  void aMismatchThatTheSdkWrapsIsNotRetriedAndAFullHeapIs() {
    var wrapping =
        answering(
            () ->
                failedFuture(
                    SdkClientException.create("failed", new NoSuchMethodError("numAttempts"))));
    var full = answering(() -> failedFuture(new OutOfMemoryError()));

    assertFails(DynamoDbStorage.create(wrapping, "game").read(KEY), FATAL, "AWS SDK 2.25");
    assertFails(DynamoDbStorage.create(full, "game").read(KEY), RETRY, "OutOfMemoryError");
  }

  @Test
  void anErrorInTheMetricsListenerLeavesTheWriteASuccess() {
    var billed =
        PutItemResponse.builder().consumedCapacity(used -> used.capacityUnits(1.0)).build();
    Metrics broken =
        new Metrics() {
          @Override
          public void capacityUsed(double readUnits, double writeUnits) {
            throw new NoSuchMethodError("numAttempts");
          }
        };
    var client = answering(() -> completedFuture(billed));

    var storage = DynamoDbStorage.builder(client, "game").metrics(broken).build();

    assertThat(storage.write(ITEM, Condition.ABSENT).join()).isTrue();
  }

  @Test
  void anSdkThatIsTooOldIsRefusedByName() {
    assertThatThrownBy(() -> SdkVersion.check("2.24.13"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("2.24.13", "AWS SDK 2.25 or later");
    assertThatCode(() -> List.of("2.25.0", "2.100.1-SNAPSHOT").forEach(SdkVersion::check))
        .doesNotThrowAnyException();
  }

  private static CompletableFuture<?> mismatch() {
    throw new NoSuchMethodError("numAttempts");
  }

  private static DynamoDbAsyncClient answering(Supplier<CompletableFuture<?>> answer) {
    return (DynamoDbAsyncClient)
        Proxy.newProxyInstance(
            ErrorsTest.class.getClassLoader(),
            new Class<?>[] {DynamoDbAsyncClient.class},
            (client, method, arguments) -> answer.get());
  }
}
