package dev.squirrelmq.spring.rabbit;

import com.rabbitmq.client.Channel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.spring.transaction.OnCommit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;

/**
 * The channel of a stock listener that acknowledges by hand. Its ack of the current message waits
 * for the commit, and each ack, nack or reject of that message is passed on to Squirrel.
 */
final class ManualChannel implements MethodInterceptor {
  private static final Set<String> VERDICTS = Set.of("basicAck", "basicNack", "basicReject");

  private final Channel channel;
  private final long tag;
  private final @Nullable StockReceipt receipt;

  /** Also set if Squirrel awaits no receipt. */
  private final @Nullable StockReceipt wayBack;

  private final AtomicBoolean settled = new AtomicBoolean();
  private volatile boolean watching;
  private volatile boolean refused;

  ManualChannel(
      Channel channel, long tag, @Nullable StockReceipt receipt, @Nullable StockReceipt wayBack) {
    this.channel = channel;
    this.tag = tag;
    this.receipt = receipt;
    this.wayBack = wayBack;
    this.watching = receipt != null;
  }

  /** Intercepts the ack even if the message has no receipt. */
  void watch() {
    watching = true;
  }

  Channel proxy() {
    ProxyFactory proxy = new ProxyFactory(channel);
    proxy.addAdvice(this);
    return (Channel) proxy.getProxy();
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    String name = call.getMethod().getName();
    if (!VERDICTS.contains(name) || !Objects.equals(call.getArguments()[0], tag)) {
      return call.proceed();
    }
    if (name.equals("basicAck")) {
      if (!watching) {
        return call.proceed();
      }
      acknowledge(Objects.equals(call.getArguments()[1], true));
      return null;
    }
    refused = true;
    if (receipt == null) {
      return refuse(call);
    }
    settle(() -> receipt.nack("the listener called " + name), false);
    return null;
  }

  boolean wasRefused() {
    return refused;
  }

  void acknowledge(boolean multiple) {
    Runnable tellSquirrel = receipt == null ? () -> {} : receipt::ack;
    OnCommit.run(() -> settle(tellSquirrel, multiple), this::afterRollback);
  }

  /** Takes the message off the queue, since Squirrel knows how it ended. */
  void forget() {
    settle(() -> {}, false);
  }

  /** The queue may drop what is rejected, so a rejected message is returned to Squirrel. */
  private @Nullable Object refuse(MethodInvocation call) throws Throwable {
    @Nullable Object[] arguments = call.getArguments();
    boolean requeue = Objects.equals(arguments[arguments.length - 1], true);
    boolean multiple = arguments.length == 3 && Objects.equals(arguments[1], true);
    try {
      if (!requeue
          && wayBack != null
          && wayBack.giveBack("the listener called " + call.getMethod().getName())
          && !multiple) {
        channel.basicAck(tag, false);
        return null;
      }
    } catch (SquirrelException outage) {
      channel.basicNack(tag, multiple, true);
      return null;
    }
    return call.proceed();
  }

  private void settle(Runnable tellSquirrel, boolean multiple) {
    if (settled.compareAndSet(false, true)) {
      try {
        tellSquirrel.run();
        channel.basicAck(tag, multiple);
      } catch (SquirrelException outage) {
        requeue();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Returns the message after a rollback, because the listener believes that it is settled. */
  private void afterRollback() {
    if (receipt != null) {
      settle(() -> receipt.nack("the transaction was rolled back"), false);
    } else if (settled.compareAndSet(false, true)) {
      requeue();
    }
  }

  private void requeue() {
    try {
      channel.basicNack(tag, false, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
