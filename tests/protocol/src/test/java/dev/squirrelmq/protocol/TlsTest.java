package dev.squirrelmq.protocol;

import static dev.squirrelmq.testbed.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.squirrelmq.testbed.Api;
import dev.squirrelmq.testbed.ChildProcess;
import dev.squirrelmq.testbed.NodeProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final String PASSWORD = "for-tests";

  @TempDir static Path folder;
  private static KeyStore store;

  @BeforeAll
  static void makeCertificates() throws Exception {
    Path file = folder.resolve("keys.p12");
    for (String alias : List.of("node", "other")) {
      ChildProcess.run(
          new ProcessBuilder(
              Path.of(NodeProcess.java()).resolveSibling("keytool").toString(),
              "-genkeypair",
              "-keystore",
              file.toString(),
              "-storepass",
              PASSWORD,
              "-alias",
              alias,
              "-keyalg",
              "EC",
              "-dname",
              "CN=localhost",
              "-ext",
              "san=ip:127.0.0.1"));
    }
    store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  @Test
  void aNodeWithACertificateSpeaksOnlyTls() throws Exception {
    try (NodeProcess node = withKeyOf("node").start()) {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      HttpClient client = HttpClient.newBuilder().sslContext(tls).build();
      HttpRequest.Builder request =
          HttpRequest.newBuilder().header("Authorization", "Bearer " + node.adminToken());
      byte[] body = OnANode.random(OnANode.MIB);

      String published =
          client
              .send(
                  request
                      .copy()
                      .uri(URI.create(node.url() + OnANode.RAW))
                      .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                      .build(),
                  HttpResponse.BodyHandlers.ofString())
              .body();
      URI download =
          URI.create(node.url() + "/v1/messages/" + json(published).get("id").asText() + "/body");
      assertThat(
              client
                  .send(request.uri(download).build(), HttpResponse.BodyHandlers.ofByteArray())
                  .body())
          .isEqualTo(body);
      assertThatThrownBy(() -> new Api("http://127.0.0.1:" + node.port()).get("/healthz"))
          .isInstanceOf(UncheckedIOException.class);
    }
  }

  @Test
  void aKeyOfAnotherCertificateStopsTheStartInOneLine() throws Exception {
    try (NodeProcess node = withKeyOf("other").launch()) {
      assertThat(node.process().awaitExit()).isNotZero();
      assertThat(node.log())
          .contains("the key is not that of the first certificate")
          .doesNotContain("\tat ");
    }
  }

  private static NodeProcess.Builder withKeyOf(String alias) throws Exception {
    return NodeProcess.builder()
        .setting("squirrel.tls.cert", pem("CERTIFICATE", store.getCertificate("node").getEncoded()))
        .setting(
            "squirrel.tls.key",
            pem("PRIVATE KEY", store.getKey(alias, PASSWORD.toCharArray()).getEncoded()));
  }

  /** As an editor on Windows saves it: with a byte order mark and CRLF. */
  private static Path pem(String label, byte[] content) throws IOException {
    String base64 = Base64.getMimeEncoder().encodeToString(content);
    return Files.writeString(
        Files.createTempFile(folder, "tls", ".pem"),
        "\uFEFF-----BEGIN " + label + "-----\r\n" + base64 + "\r\n-----END " + label + "-----\r\n");
  }
}
