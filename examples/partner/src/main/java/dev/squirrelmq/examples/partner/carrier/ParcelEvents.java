package dev.squirrelmq.examples.partner.carrier;

import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;

/** All that a third party writes to publish. */
@FeignClient(name = "parcel-events", url = "${carrier.url}")
interface ParcelEvents {
  /** A repeat under the same {@code eventId} stores nothing, so a failed call is safe to repeat. */
  @PostMapping(path = "/v1/topics/parcel.scanned/messages", consumes = "application/json")
  Accepted scanned(
      @RequestHeader("Squirrel-Tenant") String tenant,
      @RequestHeader("Idempotency-Key") String eventId,
      @RequestBody Scan scan);

  record Scan(String number, String place) {}

  record Accepted(String id, String state) {}
}
