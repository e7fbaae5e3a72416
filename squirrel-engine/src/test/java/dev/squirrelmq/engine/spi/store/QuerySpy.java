package dev.squirrelmq.engine.spi.store;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;

/** Notes which queries a read or a write makes, by the names of the tables' methods. */
final class QuerySpy {
  private QuerySpy() {}

  static Tables watch(Tables tables, Collection<String> queries) {
    return proxy(
        Tables.class,
        (self, getter, none) -> {
          Object table = call(getter, tables, none);
          return proxy(
              getter.getReturnType(),
              (alsoSelf, query, arguments) -> {
                queries.add(query.getName());
                return call(query, table, arguments);
              });
        });
  }

  static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  static Object call(Method method, Object target, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
