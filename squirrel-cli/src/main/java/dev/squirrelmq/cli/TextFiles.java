package dev.squirrelmq.cli;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Text as people save it: UTF-8, or whatever encoding a byte order mark names. */
final class TextFiles {
  static final int LARGEST = 16 << 20;

  private TextFiles() {}

  static BufferedReader reader(InputStream bytes) {
    return new BufferedReader(new YamlUnicodeReader(bytes));
  }

  static String read(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return read(file.toString(), bytes);
    } catch (IOException e) {
      throw CommandFailure.file(file, e);
    }
  }

  static String read(String name, InputStream in) {
    try {
      StringWriter text = new StringWriter();
      reader(new ByteArrayInputStream(bytes(name, in))).transferTo(text);
      return text.toString();
    } catch (IOException e) {
      throw CommandFailure.file(name, e);
    }
  }

  static byte[] bytes(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(LARGEST + 1);
    if (bytes.length > LARGEST) {
      throw CommandFailure.badInput(name + " is larger than 16 MiB");
    }
    return bytes;
  }
}
