package dev.squirrelmq.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Gives a target's requests their {@code Authorization} header. It runs on the target's loop. */
interface Authenticator {
  /** A request that can be sent more than once. */
  interface Request {
    Future<ReceiverReply> sendWith(@Nullable String authorization);
  }

  Future<ReceiverReply> send(Request request);

  static Authenticator fixed(@Nullable String authorization) {
    return request -> request.sendWith(authorization);
  }

  /** The header's value for HTTP Basic authentication. */
  static String basic(String username, String password) {
    return "Basic "
        + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
  }
}
