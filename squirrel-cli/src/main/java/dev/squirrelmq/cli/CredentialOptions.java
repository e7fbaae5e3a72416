package dev.squirrelmq.cli;

import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A push target's auth and tls. Secrets come from files, because other users can see flags. */
final class CredentialOptions {
  @Option(names = "--token-url", paramLabel = "URL", description = "OAuth2: where to get tokens.")
  private @Nullable String tokenUrl;

  @Option(names = "--client-id", paramLabel = "ID", description = "OAuth2: the client's id.")
  private @Nullable String clientId;

  @Option(names = "--client-secret-file", paramLabel = "FILE", description = "OAuth2: its secret.")
  private @Nullable Path clientSecret;

  @Option(names = "--scope", paramLabel = "NAMES", description = "OAuth2: the scope to ask for.")
  private @Nullable String scope;

  @Option(names = "--username", paramLabel = "NAME", description = "Basic: the user.")
  private @Nullable String username;

  @Option(names = "--password-file", paramLabel = "FILE", description = "Basic: the password.")
  private @Nullable Path password;

  @Option(names = "--push-ca", paramLabel = "FILE", description = "PEM authorities to trust.")
  private @Nullable Path ca;

  @Option(names = "--push-cert", paramLabel = "FILE", description = "PEM client certificate.")
  private @Nullable Path cert;

  @Option(names = "--push-key", paramLabel = "FILE", description = "Its PEM private key.")
  private @Nullable Path key;

  void layOver(ResourceCommands.Fields target) {
    boolean oauth2 = anyGiven(tokenUrl, clientId, clientSecret, scope);
    boolean basic = anyGiven(username, password);
    if (oauth2 && basic) {
      throw CommandFailure.badInput("give the options of OAuth2 or of Basic, not of both");
    }
    if (oauth2 || basic) {
      layOverAuth(target.in("auth"), oauth2 ? "oauth2" : "basic");
    }
    if (anyGiven(ca, cert, key)) {
      ResourceCommands.Fields tls = target.in("tls");
      tls.set("ca", text(ca));
      tls.set("cert", text(cert));
      tls.set("key", text(key));
    }
  }

  private void layOverAuth(ResourceCommands.Fields auth, String type) {
    if (!auth.tree().path("type").asText().equals(type)) {
      auth.tree().removeAll();
    }
    auth.set("type", type);
    auth.set("tokenUrl", tokenUrl);
    auth.set("clientId", clientId);
    auth.set("clientSecret", secret(clientSecret));
    auth.set("scope", scope);
    auth.set("username", username);
    auth.set("password", secret(password));
  }

  private static boolean anyGiven(@Nullable Object... options) {
    return Stream.of(options).anyMatch(Objects::nonNull);
  }

  private static @Nullable String text(@Nullable Path file) {
    return file == null ? null : TextFiles.read(file);
  }

  /** Editors and pasting leave white space around a secret, and a failed command an empty file. */
  private static @Nullable String secret(@Nullable Path file) {
    if (file == null) {
      return null;
    }
    String secret = TextFiles.read(file).strip();
    if (secret.isEmpty()) {
      throw CommandFailure.badInput(file + " is empty");
    }
    return secret;
  }
}
