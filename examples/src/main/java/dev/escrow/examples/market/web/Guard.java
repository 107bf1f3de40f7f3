package dev.escrow.examples.market.web;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.plugin.bundled.RateLimitPlugin;

/** What every request must pass. Any page in the visitor's browser can send one to loopback. */
final class Guard {
  static final int READS_PER_SECOND = 200;
  static final int ACTIONS_PER_SECOND = 30;

  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private Guard() {}

  static void check(Context request) {
    request
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-store");

    // Another site's name can be made to resolve to loopback, and is then its own origin.
    String host = String.valueOf(request.header("Host"));
    if (!host.matches("(127\\.0\\.0\\.1|localhost)(:\\d{1,5})?")) {
      throw new ForbiddenResponse("The market answers only as 127.0.0.1 or localhost.");
    }
    String origin = request.header("Origin");
    String site = request.header("Sec-Fetch-Site");
    boolean foreignOrigin = origin != null && !origin.equals("http://" + host);
    boolean foreignSite = site != null && !site.equals("same-origin") && !site.equals("none");
    boolean action = !request.method().equals(HandlerType.GET);
    boolean followsLink = !action && request.path().equals("/");
    if (foreignOrigin || (foreignSite && !followsLink)) {
      throw new ForbiddenResponse("Requests from other origins are refused.");
    }

    request
        .with(RateLimitPlugin.class)
        .requestPerTimeUnit(action ? ACTIONS_PER_SECOND : READS_PER_SECOND, SECONDS);
    // A form on another page cannot send this type.
    if (action && !String.valueOf(request.contentType()).matches("application/json(;.*)?")) {
      throw new HttpResponseException(
          HttpStatus.UNSUPPORTED_MEDIA_TYPE.getCode(), "Send application/json.");
    }
  }
}
