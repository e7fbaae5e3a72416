package dev.squirrelmq.browser;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.squirrelmq.testbed.Wait;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The machine's own Chromium, started once for all tests. Playwright downloads no browser. */
final class Chromium {
  private static final String SETTING = "SQUIRREL_CHROMIUM";
  private static final List<String> NAMES =
      List.of("chromium", "chromium-browser", "google-chrome");

  static final Browser BROWSER = launch();

  private Chromium() {}

  private static Browser launch() {
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.PATIENCE.toMillis());
    var noDownload =
        new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1"));
    Playwright playwright = Playwright.create(noDownload);
    Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
    return playwright
        .chromium()
        .launch(
            new BrowserType.LaunchOptions()
                .setExecutablePath(program())
                .setArgs(
                    List.of(
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-background-networking",
                        "--disable-component-update")));
  }

  private static Path program() {
    String chosen = System.getenv(SETTING);
    if (chosen != null) {
      return Path.of(chosen);
    }
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(folder -> NAMES.stream().map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "None of " + NAMES + " is on the PATH. Install one, or set " + SETTING));
  }
}
