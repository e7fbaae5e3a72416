package dev.squirrelmq.spring.rabbit;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.spring.context.ContextPropagation;
import dev.squirrelmq.spring.idempotent.IncomingMessage;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.adapter.BatchMessagingMessageListenerAdapter;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.SmartLifecycle;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Wraps the listener of each {@code @RabbitListener} container, before the containers start. */
final class StockListeners implements SmartLifecycle, IncomingMessage.Transport {
  private static final ThreadLocal<@Nullable StockDelivery> CURRENT = new ThreadLocal<>();

  private final ObjectProvider<RabbitListenerEndpointRegistry> registries;
  private final Squirrel squirrel;
  private final ContextPropagation propagation;
  private volatile boolean wrapped;

  StockListeners(
      ObjectProvider<RabbitListenerEndpointRegistry> registries,
      Squirrel squirrel,
      ContextPropagation propagation) {
    this.registries = registries;
    this.squirrel = squirrel;
    this.propagation = propagation;
  }

  @Override
  public @Nullable IncomingMessage current(Method handler) {
    return CURRENT.get();
  }

  @Override
  public void start() {
    for (RabbitListenerEndpointRegistry registry : registries) {
      // As Object, since the containers' interface is in another package in each Spring AMQP.
      for (Object found : registry.getListenerContainers()) {
        if (found instanceof AbstractMessageListenerContainer container
            && listenerOf(container) instanceof ChannelAwareMessageListener listener
            && !(listener instanceof BatchMessagingMessageListenerAdapter)
            && !listener.isAsyncReplies()) {
          boolean manual = container.getAcknowledgeMode().isManual();
          ChannelAwareMessageListener wrapper =
              (message, channel) -> deliver(listener, message, requireNonNull(channel), manual);
          container.setupMessageListener(wrapper);
        }
      }
    }
    registries.forEach(this::watchRejections);
    wrapped = true;
  }

  private void watchRejections(RabbitListenerEndpointRegistry registry) {
    for (Object found : registry.getListenerContainers()) {
      if (found instanceof AbstractMessageListenerContainer container) {
        RejectionHandler.install(container, squirrel);
        Object listening = listenerOf(container);
        if (listening instanceof BatchMessagingMessageListenerAdapter batches) {
          container.setupMessageListener(new BatchListener(batches));
        } else if (listening instanceof ChannelAwareMessageListener listener
            && listener.isAsyncReplies()) {
          container.setupMessageListener(new Asynchronous(listener, squirrel));
        }
      }
    }
  }

  /** The wrappers stay, and serve the containers if they start again. */
  @Override
  public void stop() {}

  @Override
  public boolean isRunning() {
    return wrapped;
  }

  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }

  /** By name, since the method returns another type in Spring AMQP 2. */
  private static @Nullable Object listenerOf(AbstractMessageListenerContainer container) {
    return ReflectionUtils.invokeMethod(
        ClassUtils.getMethod(AbstractMessageListenerContainer.class, "getMessageListener"),
        container);
  }

  private void deliver(
      ChannelAwareMessageListener listener, Message message, Channel channel, boolean manual)
      throws Exception {
    StockDelivery delivery = new StockDelivery(message, channel, manual, squirrel);
    CURRENT.set(delivery);
    try {
      delivery.handle(propagation, given -> listener.onMessage(message, given));
    } finally {
      CURRENT.remove();
    }
  }

  /**
   * Such a listener rejects on its channel when its result fails, and no error handler sees that.
   */
  private record Asynchronous(ChannelAwareMessageListener listener, Squirrel squirrel)
      implements ChannelAwareMessageListener {
    @Override
    public void onMessage(Message message, @Nullable Channel channel) throws Exception {
      MessageProperties properties = message.getMessageProperties();
      StockReceipt wayBack = StockReceipt.ofAny(new AmqpHeaders(properties.getHeaders()), squirrel);
      listener.onMessage(
          message,
          wayBack == null
              ? channel
              : new ManualChannel(
                      requireNonNull(channel), properties.getDeliveryTag(), null, wayBack)
                  .proxy());
    }

    @Override
    public boolean isAsyncReplies() {
      return true;
    }
  }
}
