package dev.squirrelmq.testbed;

import com.google.errorprone.annotations.FormatMethod;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A private authority, made with openssl as a partner would make it. */
public final class CertificateAuthority {
  private static final String EC = "ec -pkeyopt ec_paramgen_curve:prime256v1";
  private static final String PASSWORD = "password";

  /** A certificate and its key, as PEM text. */
  public record Issued(String cert, String key) {}

  private final Path folder = Cleanup.temporaryFolder("authority");

  public CertificateAuthority() {
    openssl("req -x509 -nodes -newkey %s -subj /CN=authority -keyout ca.key -out ca.pem", EC);
  }

  /** The authority's own certificate. */
  public String pem() {
    return read("ca.pem");
  }

  /** An EC certificate for a client or a host of that name, with its key in PKCS #8. */
  public Issued issue(String name) {
    return issue(name, EC);
  }

  /** An RSA certificate, with its key in the older form, PKCS #1. */
  public Issued issueRsa(String name) {
    String cert = issue(name, "rsa:2048").cert();
    openssl("rsa -traditional -in %1$s.key -out %1$s.rsa", name);
    return new Issued(cert, read(name + ".rsa"));
  }

  /** For a server with that host name, which trusts the clients of this authority. */
  public SSLContext server(String host) {
    issue(host);
    openssl(
        "pkcs12 -export -in %1$s.pem -inkey %1$s.key -certfile ca.pem -name server -out %1$s.p12"
            + " -passout pass:%2$s",
        host, PASSWORD);
    return Unchecked.get(() -> context(folder.resolve(host + ".p12")));
  }

  private Issued issue(String name, String algorithm) {
    openssl(
        "req -x509 -nodes -newkey %2$s -CA ca.pem -CAkey ca.key -subj /CN=%1$s -keyout %1$s.key"
            + " -out %1$s.pem -addext subjectAltName=DNS:%1$s -addext basicConstraints=CA:FALSE",
        name, algorithm);
    return new Issued(read(name + ".pem"), read(name + ".key"));
  }

  private static SSLContext context(Path file) throws Exception {
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    Certificate authority = store.getCertificateChain("server")[1];
    store.setCertificateEntry("authority", authority);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  @FormatMethod
  private void openssl(String arguments, Object... values) {
    String[] command = ("openssl " + String.format(arguments, values)).split(" ", -1);
    ChildProcess.run(new ProcessBuilder(command).directory(folder.toFile()));
  }

  private String read(String name) {
    return Unchecked.get(() -> Files.readString(folder.resolve(name)));
  }
}
