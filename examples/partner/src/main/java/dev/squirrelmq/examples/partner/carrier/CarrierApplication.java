package dev.squirrelmq.examples.partner.carrier;

import feign.FeignException;
import feign.RequestInterceptor;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.cloud.openfeign.EnableFeignClients;
import org.springframework.cloud.openfeign.FeignAutoConfiguration;
import org.springframework.context.annotation.Bean;

/**
 * Reports one parcel for each tenant that is named as an argument. It lists its auto-configuration
 * only because it shares a class path with the tracking module.
 */
@SpringBootConfiguration
@ImportAutoConfiguration({
  FeignAutoConfiguration.class,
  HttpMessageConvertersAutoConfiguration.class
})
@EnableFeignClients
public class CarrierApplication {
  @Bean
  RequestInterceptor clientKey(@Value("${carrier.token}") String token) {
    return request -> request.header("Authorization", "Bearer " + token);
  }

  public static void main(String[] tenants) {
    try (var context =
        new SpringApplicationBuilder(CarrierApplication.class)
            .web(WebApplicationType.NONE)
            .properties("spring.main.banner-mode=off", "logging.level.root=warn")
            .run()) {
      for (String tenant : tenants) {
        System.out.println(tenant + ": " + report(context.getBean(ParcelEvents.class), tenant));
      }
    }
  }

  private static String report(ParcelEvents events, String tenant) {
    try {
      ParcelEvents.Scan scan = new ParcelEvents.Scan("P-1001", "Rotterdam");
      return events.scanned(tenant, tenant + "-scan-1", scan).toString();
    } catch (FeignException.Forbidden refusal) {
      return "refused, " + refusal.contentUTF8();
    }
  }
}
