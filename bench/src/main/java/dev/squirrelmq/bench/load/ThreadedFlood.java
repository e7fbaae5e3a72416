package dev.squirrelmq.bench.load;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Floods a broker from one thread, with a bounded number of messages unconfirmed. */
abstract class ThreadedFlood implements Flood {
  final Ledger ledger;
  private final int window;
  private final Semaphore room;
  private @Nullable Thread thread;
  private volatile boolean stopped;

  ThreadedFlood(Ledger ledger, int window) {
    this.ledger = ledger;
    this.window = window;
    this.room = new Semaphore(window);
  }

  abstract void send(int sequence, long at) throws IOException;

  final void confirmed(int sequence, long at) {
    ledger.accept(sequence, 1, at);
    room.release();
  }

  @Override
  public final void finish() throws InterruptedException {
    pause();
  }

  @Override
  public final void pause() throws InterruptedException {
    stopped = true;
    requireNonNull(thread).join();
    ledger.awaitAnswers();
    ledger.settle();
  }

  @Override
  public final void resume() {
    stopped = false;
    thread = new Thread(this::run, "broker-publisher");
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    try {
      while (!stopped) {
        if (ledger.owed() >= LEAD + window) {
          Thread.sleep(1);
        } else if (room.tryAcquire(100, TimeUnit.MILLISECONDS)) {
          send(ledger.issue(1), System.nanoTime());
        }
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      ledger.fail(e);
    }
  }
}
