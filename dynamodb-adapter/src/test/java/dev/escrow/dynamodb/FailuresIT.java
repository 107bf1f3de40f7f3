package dev.escrow.dynamodb;

import static dev.escrow.storage.StorageException.Kind.FATAL;
import static dev.escrow.storage.StorageException.Kind.REFUSED;
import static dev.escrow.storage.StorageException.Kind.RETRY;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escrow.dynamodb.Proxy.Reply;
import dev.escrow.dynamodb.Proxy.Request;
import dev.escrow.internal.text.Redaction;
import dev.escrow.storage.Condition;
import dev.escrow.storage.StorageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

class FailuresIT extends ProxiedTest {
  @ParameterizedTest
  @CsvSource({
    "400, ProvisionedThroughputExceededException, RETRY",
    "400, RequestLimitExceeded, RETRY",
    "400, ThrottlingException, RETRY",
    "400, TransactionConflictException, RETRY",
    "400, ReplicatedWriteConflictException, RETRY",
    "400, ExpiredTokenException, RETRY",
    "400, InvalidSignatureException, REFUSED",
    "500, InternalServerError, RETRY",
    "503, ServiceUnavailable, RETRY",
    "400, AccessDeniedException, REFUSED",
    "400, UnrecognizedClientException, REFUSED",
    "400, ResourceNotFoundException, REFUSED",
    "400, ValidationException, REFUSED"
  })
  void anErrorIsSortedByItsCode(int status, String code, StorageException.Kind kind) {
    try (var once = connect(Proxy.tries(1))) {
      proxy.answer(request -> Reply.error(status, code));

      var write = once.storage(table).write(ITEM, Condition.ABSENT);

      assertFails(write, kind, "dynamodb:PutItem", table, code, Proxy.REQUEST_ID);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ProvisionedThroughputExceededException, ThrottlingReasons",
    "RequestLimitExceeded, ThrottlingReasons",
    "ThrottlingException, throttlingReasons"
  })
  void theLogOfAThrottleHasItsReasonAndRequestId(String code, String field) {
    String reason = "TableWriteKeyRangeThroughputExceeded";
    String members = "\"message\":\"secret\",\"%s\":[{\"reason\":\"%s\"}]".formatted(field, reason);
    proxy.answer(request -> Reply.error(400, code, members));
    try (var once = connect(Proxy.tries(1))) {
      var failure = assertFails(once.storage(table).read(KEY), RETRY, code);

      assertThat(Redaction.forLog(failure)).hasMessageContainingAll(reason, Proxy.REQUEST_ID);
    }
  }

  @Test
  void anAnswerThatIsNotJsonIsSortedByItsStatus() {
    proxy.answer(request -> new Reply(502, "<html>secret</html>"));
    try (var once = connect(Proxy.tries(1))) {
      assertFails(once.storage(table).read(KEY), RETRY, "HTTP 502");
    }
  }

  @Test
  void aSignatureThatExpiredDuringAPauseIsWorthRetrying() {
    proxy.answer(
        request ->
            Reply.error(400, "InvalidSignatureException", "\"message\":\"Signature expired: x\""));

    assertFails(storage.read(KEY), RETRY, "InvalidSignatureException");
  }

  @Test
  void credentialsThatFailToRenewAreWorthRetrying() {
    var trouble = new AtomicReference<RuntimeException>();
    AwsCredentialsProvider renewing =
        () -> {
          if (trouble.get() != null) {
            throw trouble.get();
          }
          return AwsBasicCredentials.create("test", "test");
        };
    try (var own = connect(builder -> builder.credentialsProvider(renewing))) {
      var working = own.storage(table);
      working.verify().join();

      for (var failure :
          List.of(
              SdkClientException.create("not renewed"), new IllegalStateException("not renewed"))) {
        trouble.set(failure);
        assertFails(working.write(ITEM, Condition.ABSENT), RETRY, "not renewed");
      }
      trouble.set(null);
      assertThat(working.write(ITEM, Condition.ABSENT).join()).isTrue();
    }
  }

  @Test
  void aDenialNamesTheIamActionOfEveryCall() {
    proxy.answer(request -> Reply.DENIED);

    Map.of(
            "GetItem", storage.read(KEY),
            "Query", storage.list("p", ""),
            "PutItem", storage.write(ITEM, Condition.ABSENT),
            "DeleteItem", storage.delete(KEY, ITEM.version()),
            "UpdateItem", storage.decide(commit("a")),
            "Scan", storage.scan("", "", null),
            "DescribeTable", storage.verify(),
            "CreateTable", storage.createTable())
        .forEach((action, call) -> assertFails(call, REFUSED, "dynamodb:" + action, table, "IAM"));
    assertThat(proxy.actions()).hasSize(8);
  }

  @Test
  void aLostReplyIsLeftToCoreToResend() {
    proxy.answer(Request::applyAndLoseReply);

    assertFails(storage.write(ITEM, Condition.ABSENT), RETRY, "dynamodb:PutItem");

    assertThat(proxy.actions()).containsExactly("PutItem");
  }

  @Test
  void creatingATableKeepsTheSdksRetriesAndADenialAfterOneIsNotARefusal() {
    proxy.answer(request -> proxy.actions().size() == 1 ? Reply.LOST : Reply.DENIED);

    assertFails(storage.createTable(), FATAL, "AccessDenied");

    assertThat(proxy.actions()).containsExactly("CreateTable", "CreateTable");
  }

  @Test
  void everyStorageCallIsSentOnceByADefaultClient() {
    proxy.answer(request -> Reply.THROTTLED);

    List.of(
            storage.read(KEY),
            storage.list("p", ""),
            storage.write(ITEM, Condition.ABSENT),
            storage.delete(KEY, ITEM.version()),
            storage.decide(commit("a")),
            storage.scan("", "", null),
            storage.verify())
        .forEach(call -> assertFails(call, RETRY, "ProvisionedThroughputExceededException"));

    assertThat(proxy.actions()).hasSize(7);
  }

  @Test
  void brokenConnectionsAreWorthRetrying() {
    proxy.answer(request -> Reply.LOST);

    assertFails(storage.read(KEY), RETRY, "dynamodb:GetItem");
  }

  @Test
  void theClientsOwnTimeoutIsWorthRetrying() {
    proxy.answer(request -> hang(new CountDownLatch(1)));
    try (var hasty =
        connect(
            builder ->
                builder.overrideConfiguration(c -> c.apiCallTimeout(Duration.ofMillis(50))))) {
      assertFails(hasty.storage(table).read(KEY), RETRY, "Timeout");
    }
  }

  @Test
  void missingCredentialsAreNotWorthRetrying() {
    var none =
        AwsCredentialsProviderChain.builder()
            .addCredentialsProvider(
                () -> {
                  throw SdkClientException.create("none configured");
                })
            .build();
    try (var anonymous = connect(builder -> builder.credentialsProvider(none))) {
      assertFails(anonymous.storage(table).read(KEY), FATAL, "credentials");
    }
  }

  @Test
  void theClientsInterceptorsStayInForceAndItsRetriesOnlyForTheGamesOwnRequests() {
    var executions = new AtomicInteger();
    ExecutionInterceptor counter =
        new ExecutionInterceptor() {
          @Override
          public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes unused) {
            executions.incrementAndGet();
          }
        };
    proxy.answer(request -> Reply.error(500, "InternalServerError"));
    try (var own = connect(Proxy.tries(2, counter))) {
      assertFails(own.storage(table).read(KEY), RETRY, "InternalServerError");
      assertFails(own.storage(table).read(KEY), RETRY, "InternalServerError");
      assertThat(own.listTables().get()).failsWithin(Duration.ofMinutes(1));
    }

    assertThat(executions).hasValue(3);
    assertThat(proxy.actions()).containsExactly("GetItem", "GetItem", "ListTables", "ListTables");
  }

  /** The default pool has 50 connections: all must be free for 50 scans at once. */
  @ParameterizedTest
  @CsvSource({"true,", "false,", "true, PT1M"})
  void endingACallEarlyFreesItsConnection(boolean byCancelling, Duration callTimeout)
      throws Exception {
    var arrived = new CountDownLatch(50);
    proxy.answer(request -> hang(arrived));
    try (var own =
        connect(builder -> builder.overrideConfiguration(c -> c.apiCallTimeout(callTimeout)))) {
      var stuck = own.storage(table);
      List<CompletableFuture<?>> calls = new ArrayList<>();
      for (int i = 0; i < 10; i++) {
        calls.addAll(
            List.of(
                stuck.read(KEY),
                stuck.list("p", ""),
                stuck.write(ITEM, Condition.ABSENT),
                stuck.decide(commit("a")),
                stuck.verify()));
      }
      arrived.await();

      for (var call : calls) {
        assertThat(
                byCancelling
                    ? call.cancel(false)
                    : call.completeExceptionally(new TimeoutException()))
            .isTrue();
      }

      assertThat(proxy.actions()).hasSize(50);
      var together = new CountDownLatch(50);
      proxy.answer(
          request -> {
            together.countDown();
            together.await();
            return request.forward();
          });
      for (var scan : Stream.generate(() -> stuck.scan("", "", null)).limit(50).toList()) {
        assertThat(scan.get(9, SECONDS).items()).isEmpty();
      }
      assertThat(proxy.actions()).as("nothing is resent").containsOnly("Scan");
    }
  }

  private static Reply hang(CountDownLatch arrived) throws InterruptedException {
    arrived.countDown();
    new CountDownLatch(1).await();
    return Reply.LOST;
  }
}
