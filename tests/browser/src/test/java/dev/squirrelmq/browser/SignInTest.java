package dev.squirrelmq.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.Test;

class SignInTest extends ConsoleCase {
  @Test
  void aWrongTokenIsRefusedAndARightOneLastsUntilSigningOut() {
    Tab tab = newTab(NODE.url(), desktop());
    tab.visit(inApp("scheduled"));
    tab.signIn("not-a-token-of-this-node");
    expect(tab.page().getByRole(AriaRole.ALERT)).hasText("This node does not know that token.");

    tab.signIn(" " + NODE.adminToken() + " ");
    expect(tab.title()).hasText("Scheduled");
    tab.page().reload();
    expect(tab.title()).hasText("Scheduled");
    assertThat(tab.page().evaluate("localStorage.length")).isEqualTo(0);

    tab.press("Sign out");
    expect(tab.title()).hasText("Sign in");
    assertThat(tab.page().evaluate("sessionStorage.length")).isEqualTo(0);
  }

  @Test
  void anOwnerSeesKeysButNoAppsAndIsSignedOutWhenTheKeyIsDeleted() {
    Tab tab = openAs(key("orders", "{role: 'owner'}"), "access");
    expect(tab.title()).hasText("Keys");
    expect(tab.rows()).hasCount(1);
    expect(tab.role(AriaRole.COMBOBOX, "App")).hasCount(0);

    api.delete("/v1/keys/orders").expect(204);

    expect(tab.page().getByRole(AriaRole.ALERT))
        .hasText("Your token is no longer valid. Sign in again.");
  }

  @Test
  void theAdminMakesAnAppSwitchesToItAndDeletesIt() {
    pullSubscription("credit", "order.add");
    Tab tab = open("access");
    tab.press("New app");
    tab.fill("Name", "a-shop");
    tab.fill("Most pending", "5000");
    tab.fill("Retention", "3d");
    tab.confirm("Create");
    assertThat(api.get("/v1/apps/a-shop").ok().path("maxPending").asInt()).isEqualTo(5000);
    expect(tab.row("a-shop")).containsText("3d");

    tab.role(AriaRole.LINK, "Subscriptions").click();
    expect(tab.row("credit")).isVisible();
    tab.role(AriaRole.COMBOBOX, "App").selectOption("a-shop");
    expect(tab.main()).containsText("No subscriptions yet");

    tab.role(AriaRole.LINK, "Apps and keys").click();
    tab.press(tab.row("a-shop"), "Delete");
    tab.confirm("Delete");
    expect(tab.role(AriaRole.COMBOBOX, "App")).hasValue("default");
    api.get("/v1/apps/a-shop").expect(404);
  }
}
