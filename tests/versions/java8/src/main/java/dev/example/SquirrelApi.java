package dev.example;

import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;

@FeignClient(name = "squirrel", url = "${squirrel.url}")
public interface SquirrelApi {
  @PostMapping(
      path = "/v1/topics/{topic}/messages",
      consumes = "application/json",
      headers = "Authorization=Bearer ${squirrel.token}")
  void publish(
      @PathVariable("topic") String topic,
      @RequestHeader("Idempotency-Key") String key,
      @RequestBody Object payload);
}
