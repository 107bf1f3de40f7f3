package dev.escrow.dynamodb;

import static dev.escrow.internal.text.Texts.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.escrow.storage.StorageException.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Sorts failures by what core should do next, and describes them without profile data. */
final class Failures {
  /** Rejections that pass by themselves, beside those that the SDK knows as throttles. */
  private static final Set<String> PASSING =
      Set.of(
          "TransactionConflictException",
          "ReplicatedWriteConflictException",
          "RequestTimeout",
          "RequestTimeoutException",
          "ExpiredToken",
          "ExpiredTokenException");

  private static final int CAUSES_SEARCHED = 10;
  private static final ObjectMapper JSON = new ObjectMapper();

  private Failures() {}

  static String message(String action, String table, String reason) {
    return "dynamodb:" + action + " on table " + quote(table) + " failed: " + reason;
  }

  /**
   * Sorts the failure of one request.
   *
   * @param tries how often the request was sent
   * @param hadCredentials whether the client has ever signed a request
   */
  static Kind kindOf(Throwable error, int tries, boolean hadCredentials) {
    if (error instanceof Unfit) {
      return Kind.REFUSED;
    }
    if (linkageErrorIn(error) != null) {
      return Kind.FATAL;
    }
    // What stops a request before it is signed is its credentials, and a provider that fails to
    // renew them may throw anything.
    if ((tries == 0 && hadCredentials)
        || error instanceof OutOfMemoryError
        || error instanceof RejectedExecutionException) {
      return Kind.RETRY;
    }
    if (error instanceof AwsServiceException answer) {
      if (passes(answer)) {
        return Kind.RETRY;
      }
      // After a retry, this answer says nothing about the tries before it.
      return tries == 1 && answer.statusCode() >= 400 ? Kind.REFUSED : Kind.FATAL;
    }
    if (error instanceof SdkClientException local) {
      // The SDK wraps what goes wrong on the wire or in its pool. What it raises without a cause,
      // such as missing credentials, is a fault of configuration.
      boolean passes =
          local.getCause() != null
              || local.retryable()
              || local instanceof ApiCallTimeoutException
              || local instanceof ApiCallAttemptTimeoutException;
      return passes ? Kind.RETRY : Kind.FATAL;
    }
    return Kind.FATAL;
  }

  private static boolean passes(AwsServiceException answer) {
    return answer.statusCode() >= 500
        || answer.statusCode() == 408
        || answer.isThrottlingException()
        || answer.isClockSkewException()
        || PASSING.contains(codeOf(answer))
        || signatureExpired(answer);
  }

  /** The process was paused after it had signed. Only the message tells this from a wrong key. */
  private static boolean signatureExpired(AwsServiceException answer) {
    return codeOf(answer).equals("InvalidSignatureException")
        && String.valueOf(answer.getMessage()).contains("Signature expired");
  }

  /** The service's own message is left to the cause, as it can quote the request. */
  static String reasonOf(Throwable error) {
    if (error instanceof AwsServiceException answer) {
      String code = codeOf(answer);
      return code + detailsOf(answer) + adviceFor(code);
    }
    Throwable linkage = linkageErrorIn(error);
    if (linkage != null) {
      return linkage + ". " + SdkVersion.NEEDED;
    }
    return error instanceof Unfit ? String.valueOf(error.getMessage()) : error.toString();
  }

  private static String adviceFor(String code) {
    return switch (code) {
      case "AccessDeniedException" -> ": the caller's IAM policy must allow this action";
      case "ResourceNotFoundException" ->
          ": no such table is active in the client's account and Region; create it first";
      default -> "";
    };
  }

  private static String detailsOf(AwsServiceException answer) {
    List<String> details = new ArrayList<>();
    if (answer.requestId() != null) {
      details.add("request id " + quote(answer.requestId()));
    }
    // Older SDKs do not model the reasons, and DynamoDB spells their field in two ways.
    JsonNode body = bodyOf(answer.awsErrorDetails());
    for (String field : List.of("ThrottlingReasons", "throttlingReasons")) {
      for (JsonNode throttle : body.path(field)) {
        details.add("throttling reason " + quote(throttle.path("reason").asText()));
      }
    }
    return details.isEmpty() ? "" : " (" + String.join(", ", details) + ")";
  }

  private static JsonNode bodyOf(@Nullable AwsErrorDetails details) {
    try {
      return details == null || details.rawResponse() == null
          ? JSON.missingNode()
          : JSON.readTree(details.rawResponse().asByteArrayUnsafe());
    } catch (IOException notFromDynamoDb) {
      return JSON.missingNode();
    }
  }

  /** The SDK wraps some errors as it does a broken connection, but no retry mends a class path. */
  private static @Nullable Throwable linkageErrorIn(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .limit(CAUSES_SEARCHED)
        .filter(LinkageError.class::isInstance)
        .findFirst()
        .orElse(null);
  }

  private static String codeOf(AwsServiceException answer) {
    String code = answer.awsErrorDetails() == null ? null : answer.awsErrorDetails().errorCode();
    return code == null ? "HTTP " + answer.statusCode() : code;
  }
}
