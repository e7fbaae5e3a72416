package dev.squirrelmq.examples.partner.tracking;

import dev.squirrelmq.spring.Idempotent;
import dev.squirrelmq.spring.SquirrelContext;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Parcels {
  private final JdbcClient database;

  Parcels(JdbcClient database) {
    this.database = database;
  }

  /** Only signed pushes get here, because of {@code squirrel.push.paths}, and each only once. */
  @PostMapping("/hooks/parcels")
  @Idempotent
  public void scanned(@RequestBody Scan scan) {
    String tenant = SquirrelContext.tenant().orElseThrow();
    database
        .sql("INSERT INTO scans VALUES (?, ?, ?)")
        .params(tenant, scan.number(), scan.place())
        .update();
  }

  @GetMapping("/tenants/{tenant}/parcels")
  public List<Scan> scans(@PathVariable String tenant) {
    return database
        .sql("SELECT * FROM scans WHERE tenant = ?")
        .param(tenant)
        .query(Scan.class)
        .list();
  }

  public record Scan(String number, String place) {}
}
