package dev.squirrelmq.transactions;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Lets a test say what a listener does. The message's body names the script. */
public class Scripts {
  private final Map<String, Script> scripts = new ConcurrentHashMap<>();
  private final Map<String, AtomicInteger> calls = new ConcurrentHashMap<>();

  String add(Script script) {
    String name = UUID.randomUUID().toString();
    scripts.put(name, script);
    calls.put(name, new AtomicInteger());
    return name;
  }

  public void run(String name) throws Exception {
    scripts.get(name).run(calls.get(name).incrementAndGet());
  }

  int calls(String name) {
    return calls.get(name).get();
  }

  /** What a listener does at its first, second and later calls. */
  public interface Script {
    void run(int call) throws Exception;
  }
}
