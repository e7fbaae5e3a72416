package dev.squirrelmq.springtests.guide;

import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.SquirrelContext;
import dev.squirrelmq.spring.SquirrelListener;
import org.springframework.transaction.annotation.Transactional;

/** The snippets of the guide to transactions. */
class Billing {
  private final Invoices invoices;
  private final Squirrel squirrel;

  Billing(Invoices invoices, Squirrel squirrel) {
    this.invoices = invoices;
    this.squirrel = squirrel;
  }

  @Transactional("billingTx")
  @SquirrelListener(subscription = "invoices", topics = "order.paid")
  public void invoice(Order order) {
    invoices.save(order); // Written exactly once, in the billing database.
    squirrel.publish("invoice.add", order); // Sent if and only if billing commits.
  }

  void sendAtOnce(Order order) {
    try (SquirrelContext.Scope scope = SquirrelContext.outsideTransactions()) {
      squirrel.publish("order.add", order);
    }
  }

  interface Invoices {
    void save(Order order);
  }
}
