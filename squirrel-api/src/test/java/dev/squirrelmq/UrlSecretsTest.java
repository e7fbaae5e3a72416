package dev.squirrelmq;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlSecretsTest {
  @ParameterizedTest
  @CsvSource({
    "https://a.example/hook, https://a.example/hook",
    "https://a.example?k=1, https://a.example?k=<k>",
    "https://a.example/send?access_token=a=$1&empty=&bare, https://a.example/send?access_token=<access_token>&empty=&<query>",
    "https://a.example/api/receiveOrderNotification, https://a.example/api/receiveOrderNotification",
    "https://a1234567890123456789.example/v2, https://a1234567890123456789.example/v2",
    "https://a.example/hook/0b1c2d3e-aaaa-bbbb-cccc-0123456789ab, https://a.example/hook/<path>",
    "https://a.example/T01/B02/xKqPzRmWnBvTyLcHsDfGjAeU/x, https://a.example/T01/B02/<path>/x",
    "https://a.example/bot12345:AAHdqTcv-H1vGWJxfSe_fSAs0K5P-Lsaw_x/send, https://a.example/<path>/send",
    "https://a.example/order-service-v2-payment-callback-hook, https://a.example/order-service-v2-payment-callback-hook",
    "lb://credit/in?key=abc, lb://credit/in?key=<key>",
  })
  void queryValuesAndRandomSegmentsAreSecrets(String url, String mapped) {
    assertThat(
            TargetSettings.http(url)
                .mapUrlSecrets((field, secret) -> "<" + field.replace("target.url.", "") + ">")
                .url())
        .isEqualTo(mapped);
  }

  @Test
  void aTokenUrlIsMaskedToo() {
    TargetSettings target =
        TargetSettings.http("https://a.example/?key=1")
            .withAuth(new TargetAuth.OAuth2("https://b.example/?key=2", "id", "3", null));

    assertThat(target.withoutSecrets())
        .isEqualTo(
            TargetSettings.http("https://a.example/?key=********")
                .withAuth(
                    new TargetAuth.OAuth2(
                        "https://b.example/?key=********", "id", TargetSettings.MASK, null)));
  }
}
