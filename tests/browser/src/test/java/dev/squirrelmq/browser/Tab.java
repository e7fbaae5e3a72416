package dev.squirrelmq.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.WaitForSelectorState;
import dev.squirrelmq.testbed.Wait;
import java.util.ArrayList;
import java.util.List;

/** A browser tab on the console. It finds things as a person does, by role and by label. */
final class Tab implements AutoCloseable {
  private final BrowserContext context;
  private final Page page;
  private final String url;
  private final List<String> servers = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  Tab(String url, Browser.NewContextOptions options) {
    this.url = url;
    mayVisit(url);
    context = Chromium.BROWSER.newContext(options);
    context.setDefaultTimeout((double) Wait.PATIENCE.toMillis());
    page = context.newPage();
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            faults.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (request.url().startsWith("http")
              && servers.stream().noneMatch(request.url()::startsWith)) {
            faults.add("Asked another host for " + request.url());
          }
        });
  }

  Page page() {
    return page;
  }

  /** Allows requests to another server, such as a sign-in provider. */
  void mayVisit(String server) {
    servers.add(server + "/");
  }

  /** Goes to what follows {@code #/} in an address. */
  void visit(String place) {
    page.navigate(url + "/#/" + place);
  }

  void signIn(String token) {
    page.locator("[name=token]").fill(token);
    page.keyboard().press("Enter");
  }

  void search(String text) {
    Locator box = role(AriaRole.SEARCHBOX, "Find a message");
    box.fill(text);
    box.press("Enter");
  }

  Locator main() {
    return page.getByRole(AriaRole.MAIN);
  }

  Locator title() {
    return page.locator("h1");
  }

  Locator dialog() {
    return page.getByRole(AriaRole.DIALOG);
  }

  Locator rows() {
    return main().locator("tbody tr");
  }

  Locator row(String text) {
    return rows().filter(new Locator.FilterOptions().setHasText(text));
  }

  Locator role(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator field(String label) {
    return front().getByLabel(label, new Locator.GetByLabelOptions().setExact(true));
  }

  void fill(String label, String text) {
    field(label).fill(text);
  }

  /** Presses a button in the dialog if one is open, else on the page. */
  void press(String button) {
    press(front(), button);
  }

  void press(Locator within, String button) {
    button(within, button).first().click();
  }

  Locator button(Locator within, String name) {
    return within.getByRole(
        AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(name).setExact(true));
  }

  /** Presses a dialog's button, and waits for the dialog to go. */
  void confirm(String button) {
    press(dialog(), button);
    dialog().waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));
  }

  /** The refusal that stands beside a field. */
  Locator refusal(String label) {
    return field(label).locator("..").getByRole(AriaRole.ALERT);
  }

  void unfold(String title) {
    dialog().getByText(title).click();
  }

  private Locator front() {
    return page.locator("dialog[open], body:not(:has(dialog[open]))");
  }

  /** Fails after a script error, a breach of the content policy or a request to another host. */
  @Override
  public void close() {
    context.close();
    assertThat(faults).isEmpty();
  }
}
