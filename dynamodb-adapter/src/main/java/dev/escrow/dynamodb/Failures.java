package dev.escrow.dynamodb;

import static dev.escrow.internal.text.Texts.quote;

import dev.escrow.storage.StorageException;
import dev.escrow.storage.StorageException.Kind;
import java.util.Set;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Sorts failures by what core should do next. */
final class Failures {
  /** Rejections that pass by themselves, beside those that the SDK knows as throttles. */
  private static final Set<String> PASSING =
      Set.of(
          "TransactionConflictException",
          "ReplicatedWriteConflictException",
          "RequestTimeout",
          "RequestTimeoutException");

  private Failures() {}

  /**
   * Describes the failure of one request.
   *
   * @param untouched whether no earlier request of the same storage call can have applied
   */
  static StorageException of(String action, String table, Throwable error, boolean untouched) {
    Kind kind = kindOf(error);
    return new StorageException(
        kind == Kind.REFUSED && !untouched ? Kind.FATAL : kind,
        message(action, table, reasonOf(error)),
        error instanceof Unfit ? null : error);
  }

  static String message(String action, String table, String reason) {
    return "dynamodb:" + action + " on table " + quote(table) + " failed: " + reason;
  }

  private static Kind kindOf(Throwable error) {
    if (error instanceof AwsServiceException answer) {
      if (passes(answer)) {
        return Kind.RETRY;
      }
      // After a retry, this answer says nothing about the tries before it.
      boolean onlyTry = Integer.valueOf(1).equals(answer.numAttempts());
      return onlyTry && answer.statusCode() >= 400 ? Kind.REFUSED : Kind.FATAL;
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
    return error instanceof Unfit ? Kind.REFUSED : Kind.FATAL;
  }

  private static boolean passes(AwsServiceException answer) {
    return answer.statusCode() >= 500
        || answer.statusCode() == 408
        || answer.isThrottlingException()
        || answer.isClockSkewException()
        || PASSING.contains(codeOf(answer));
  }

  /** The service's own message is left to the cause, as it can quote the request. */
  private static String reasonOf(Throwable error) {
    if (error instanceof AwsServiceException answer) {
      String code = codeOf(answer);
      return switch (code) {
        case "AccessDeniedException" -> code + ": the caller's IAM policy must allow this action";
        case "ResourceNotFoundException" ->
            code + ": no such table is active in the client's account and Region; create it first";
        default -> code;
      };
    }
    return error instanceof Unfit ? String.valueOf(error.getMessage()) : error.toString();
  }

  private static String codeOf(AwsServiceException answer) {
    String code = answer.awsErrorDetails() == null ? null : answer.awsErrorDetails().errorCode();
    return code == null ? "HTTP " + answer.statusCode() : code;
  }
}
