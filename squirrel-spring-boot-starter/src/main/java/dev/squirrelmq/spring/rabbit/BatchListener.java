package dev.squirrelmq.spring.rabbit;

import com.rabbitmq.client.Channel;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareBatchMessageListener;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;

/**
 * Names the messages of a failed batch in its exception, so that {@link RejectionHandler} can give
 * them back. Spring AMQP's own adapter names a single null there.
 */
record BatchListener(ChannelAwareBatchMessageListener listener)
    implements ChannelAwareBatchMessageListener {
  @Override
  public void onMessageBatch(List<Message> messages, @Nullable Channel channel) {
    try {
      listener.onMessageBatch(messages, channel);
    } catch (RuntimeException failure) {
      throw RejectionHandler.failedMessages(failure).stream().anyMatch(Objects::isNull)
          ? naming(messages, failure)
          : failure;
    }
  }

  @Override
  public void onMessage(Message message, @Nullable Channel channel) throws Exception {
    listener.onMessage(message, channel);
  }

  @Override
  public boolean isAsyncReplies() {
    return listener.isAsyncReplies();
  }

  /** By reflection, since the exception is in another package in each Spring AMQP. */
  private static RuntimeException naming(List<Message> messages, RuntimeException failure) {
    var constructor =
        ClassUtils.getConstructorIfAvailable(
            failure.getClass(), String.class, Throwable.class, Message[].class);
    return BeanUtils.instantiateClass(
        Objects.requireNonNull(constructor),
        failure.getMessage(),
        failure.getCause(),
        messages.toArray(Message[]::new));
  }
}
