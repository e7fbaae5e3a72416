package dev.squirrelmq.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.stream.Stream;

/** The folder of a node on SQLite. Only its owner may read it. */
public record DataFolder(Path path) {
  private static final int TOKEN_BYTES = 32;

  public Path databaseFile() {
    return path.resolve("squirrel.db");
  }

  public Path adminTokenFile() {
    return path.resolve("admin-token");
  }

  /** Makes the folder if it is missing. A folder that already holds files keeps its mode. */
  public void create() {
    try {
      // Some Java 17 releases refuse to "create" a folder that is a symbolic link.
      if (!Files.isDirectory(path)) {
        Files.createDirectories(path);
        restrict(path);
        return;
      }
      try (Stream<Path> files = Files.list(path)) {
        if (files.findAny().isEmpty() && ownedByUs()) {
          restrict(path);
        }
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** The token that is kept here, made on the first call. */
  String adminToken() {
    Path file = adminTokenFile();
    try {
      if (!Files.exists(file)) {
        create();
        // A temporary file is private from its start, and the atomic move never leaves a partial
        // token.
        Path draft = Files.createTempFile(path, "admin-token", ".tmp");
        Files.writeString(draft, newToken() + "\n", StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      }
      return SettingValues.token(
          new GivenSetting(
              Setting.ADMIN_TOKEN.key(), Files.readString(file), "the token in " + file, false));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Sets mode 0700 on a folder and 0600 on a file, where the file system has modes. */
  static void restrict(Path path) throws IOException {
    PosixFileAttributeView modes = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    if (modes != null) {
      modes.setPermissions(
          PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
    }
  }

  /** A mounted volume may be writable and still belong to root, who alone may set its mode. */
  private boolean ownedByUs() throws IOException {
    return Files.getOwner(path).getName().equals(System.getProperty("user.name"));
  }

  private static String newToken() {
    byte[] random = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  private StartupException unusable(IOException e) {
    return new StartupException(
        "the data folder " + path + " cannot be used: " + FileErrors.reason(e), e);
  }
}
