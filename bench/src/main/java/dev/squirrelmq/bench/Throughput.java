package dev.squirrelmq.bench;

import com.rabbitmq.client.Channel;
import dev.squirrelmq.bench.load.AmqpConsumer;
import dev.squirrelmq.bench.load.AmqpPublisher;
import dev.squirrelmq.bench.load.Ledger;
import dev.squirrelmq.bench.load.Load;
import dev.squirrelmq.bench.load.Publishers;
import dev.squirrelmq.bench.load.Pullers;
import dev.squirrelmq.bench.load.Receivers;
import dev.squirrelmq.bench.load.Request;
import dev.squirrelmq.bench.load.Stamp;
import dev.squirrelmq.testbed.RabbitMq;
import java.util.Map;

/** Deliveries a second, by each way in and out. */
final class Throughput {
  private static final int FAN = 10;

  private Throughput() {}

  static void pushOnSqlite(Rig rig) throws InterruptedException {
    push(rig, rig.start(rig.node()), Figure.PUSH_SQLITE);
  }

  static void pushOnPostgres(Rig rig) throws InterruptedException {
    push(rig, rig.start(rig.node().database(rig.database())), Figure.PUSH_POSTGRES);
  }

  private static void push(Rig rig, Subject subject, Figure figure) throws InterruptedException {
    push(rig, subject.meter(), subject.app(), figure);
  }

  static void push(Rig rig, Meter meter, Account app, Figure figure, String... headers)
      throws InterruptedException {
    Ledger ledger = app.receiver(rig.wire, "bench");
    Request request = app.door().single("bench", headers);
    meter.rate(figure, Publishers.flood(rig.wire, request, ledger), ledger);
  }

  static void fanOut(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    var ledger = new Ledger(FAN);
    for (int lane = 0; lane < FAN; lane++) {
      app.push("lane" + lane, "bench", Receivers.prompt(rig.wire, ledger, lane));
    }
    Load load = Publishers.flood(rig.wire, app.door().single("bench"), ledger);
    subject.meter().rate(Figure.FAN_OUT, load, ledger);
  }

  static void pull(Rig rig) throws InterruptedException {
    Subject subject = rig.start(rig.node());
    Account app = subject.app();
    app.pull("bench");
    var ledger = new Ledger();
    Pullers pullers = Pullers.start(rig.wire, app.door(), "bench", "ack", ledger);
    Request batch = app.door().batch("bench", rig.options.size(100, 10), Stamp.KILOBYTE);
    subject.meter().rate(Figure.PULL, Publishers.flood(rig.wire, batch, ledger), ledger);
    pullers.stop();
  }

  static void amqp(Rig rig) throws Exception {
    String url = RabbitMq.shared().newVirtualHost();
    Subject subject =
        rig.start(
            rig.node()
                .database(rig.database())
                .setting("squirrel.mq", "rabbitmq")
                .setting("squirrel.rabbitmq.url", url));
    Account app = subject.app();

    var out = new Ledger();
    Channel consuming = rig.connect(url).createChannel();
    consuming.queueDeclare("out", true, false, false, Map.of("x-queue-type", "quorum"));
    AmqpConsumer.start(consuming, "out", out);
    app.subscribe("out", "out", Map.of("type", "amqp", "queue", "out"));
    Load http = Publishers.flood(rig.wire, app.door().single("out"), out);
    subject.meter().rate(Figure.AMQP_OUT, http, out);

    Ledger in = app.receiver(rig.wire, "in");
    Channel publishing = rig.connect(url).createChannel();
    Load amqp = AmqpPublisher.flood(publishing, "squirrel", "in", Publishers.CONNECTIONS, in);
    subject.meter().rate(Figure.AMQP_IN, amqp, in);
  }
}
