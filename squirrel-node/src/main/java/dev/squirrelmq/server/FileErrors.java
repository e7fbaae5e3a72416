package dev.squirrelmq.server;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Explains file errors. The JDK's message is often only the file's name. */
public final class FileErrors {
  private FileErrors() {}

  public static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "a file of that name exists";
    }
    if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text; save it as UTF-8";
    }
    String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    return requireNonNullElse(reason, e.toString());
  }
}
