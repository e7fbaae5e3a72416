package dev.squirrelmq.spring.setup;

import dev.squirrelmq.PayloadCodec;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.ReflectionUtils;

/**
 * The connection for {@code squirrel.enabled=false}. It refuses every call: if it dropped messages,
 * that setting would lose them unnoticed wherever it is set by mistake.
 */
record DisabledConnection(Squirrel squirrel) implements NodeConnection {
  private static final Logger log = LoggerFactory.getLogger(DisabledConnection.class);

  static DisabledConnection of(PayloadCodec codec) {
    log.warn("squirrel.enabled is false: listeners do not run, and every publish is refused");
    return new DisabledConnection(new Refusals(codec).as(Squirrel.class));
  }

  @Override
  public Squirrel withoutRetries() {
    return squirrel;
  }

  @Override
  public String mode() {
    return DISABLED;
  }

  /** Stands in for the API's interfaces. Getting a part, such as an inlet, is not yet a call. */
  private static final class Refusals implements InvocationHandler {
    private final PayloadCodec codec;

    Refusals(PayloadCodec codec) {
      this.codec = codec;
    }

    <T> T as(Class<T> type) {
      return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
      if (ReflectionUtils.isEqualsMethod(method)) {
        return proxy == arguments[0];
      }
      if (method.getDeclaringClass() == Object.class) {
        return method.invoke(this, arguments);
      }
      Class<?> result = method.getReturnType();
      if (result == PayloadCodec.class) {
        return codec;
      }
      if (result.isInterface() && result.getPackageName().equals(Squirrel.class.getPackageName())) {
        return as(result);
      }
      SquirrelException refusal =
          new SquirrelException.Conflict(
              "disabled", "squirrel.enabled is false, so this application cannot call Squirrel");
      if (result == CompletableFuture.class) {
        // Nobody may be waiting for this future.
        log.error("Refused {}: {}", method.getName(), refusal.detail());
        return CompletableFuture.failedFuture(refusal);
      }
      throw refusal;
    }
  }
}
